/**
 * A stream of bytes that are already in memory. Next.js tees every cached value before it reads it, and a real tee makes
 * two more streams and copies the chunk through them, which costs more than all the rest of a hit.
 * Each request that shares the value makes a tee in its own context, which `onShare` hears of.
 */
export function replay(bytes: Uint8Array, onShare?: () => void): ReadableStream<Uint8Array> {
  const stream = new ReadableStream<Uint8Array>({
    start(controller) {
      controller.enqueue(bytes);
      controller.close();
    },
  });
  stream.tee = () => {
    onShare?.();
    return [stream, replay(bytes, onShare)];
  };
  return stream;
}
