/**
 * A stream of bytes that are already in memory. Next.js tees every cached value before it reads it, and a real tee makes
 * two more streams and copies the chunk through them, which costs more than all the rest of a hit.
 */
export function replay(bytes: Uint8Array): ReadableStream<Uint8Array> {
  const stream = new ReadableStream<Uint8Array>({
    start(controller) {
      controller.enqueue(bytes);
      controller.close();
    },
  });
  stream.tee = () => [stream, replay(bytes)];
  return stream;
}
