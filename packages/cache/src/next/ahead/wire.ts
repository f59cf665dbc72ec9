// These wrap a response before Next.js's compression does, and so handle the bytes as they leave.
import type { OutgoingHttpHeaders, ServerResponse } from "node:http";

/** A larger answer is left to Next.js. */
const MAX_BYTES = 4 * 2 ** 20;

/** Calls `done` with the body once it has all been sent, unless `isWanted` says no when it begins. */
export function captureBody(response: ServerResponse, isWanted: () => boolean, done: (body: Uint8Array) => void): void {
  let chunks: Buffer[] | false | undefined;
  let bytes = 0;
  for (const name of ["write", "end"] as const) {
    const send = response[name];
    response[name] = ((...rest: unknown[]) => {
      const [chunk, encoding] = rest as [string | Uint8Array | undefined, BufferEncoding | (() => void) | undefined];
      chunks ??= isWanted() && [];
      if (chunks && chunk && typeof chunk !== "function") {
        const copy = Buffer.from(chunk as string, typeof encoding === "string" ? encoding : undefined);
        bytes += copy.length;
        chunks = bytes <= MAX_BYTES && chunks.push(copy) > 0 && chunks;
      }
      const result = Reflect.apply(send, response, rest);
      // A Buffer may be a view of a larger block, which would stay in memory unless the bytes were copied.
      if (name === "end" && chunks) response.once("finish", () => done(new Uint8Array(Buffer.concat(chunks || []))));
      return result;
    }) as never;
  }
}

/** Sends this in place of a 404. Any other answer, such as a proxy's refusal, goes out as it is. */
export function replaceNotFound(response: ServerResponse, headers: OutgoingHttpHeaders, body: Buffer): void {
  const { writeHead, write, end } = response;
  let isReplaced = false;
  response.writeHead = ((status: number, ...rest: unknown[]) => {
    isReplaced = status === 404;
    if (!isReplaced) return Reflect.apply(writeHead, response, [status, ...rest]);
    for (const name of response.getHeaderNames())
      if (/^(content-(en|le|ty)|etag|vary|x-nextjs-|age|cache-|surrogate-)/.test(name)) response.removeHeader(name);
    return Reflect.apply(writeHead, response, [200, "OK", { ...headers, "Content-Length": body.length }]);
  }) as never;
  const isMuted = (): boolean => {
    if (!response.headersSent) response.writeHead(response.statusCode);
    return isReplaced;
  };
  response.write = ((...rest: unknown[]) => isMuted() || Reflect.apply(write, response, rest)) as never;
  response.end = ((...rest: unknown[]) => Reflect.apply(end, response, isMuted() ? [body] : rest)) as never;
}
