import type { ServerResponse } from "node:http";
import { gzip } from "node:zlib";
import { LRUCache } from "lru-cache";
import { acceptsGzip } from "../http/index.ts";
import { isCompressedByNext, isFromCache, MIN_COMPRESSED_BYTES } from "./internals/requests.ts";

/** By ETag. Next.js's ETags can collide, so a copy is used only if its text is the very text that is to be sent. */
const copies = new LRUCache<string, { text: string; gzipped: Uint8Array }>({
  maxSize: 16 * 2 ** 20,
  sizeCalculation: ({ text, gzipped }) => 2 * text.length + gzipped.length,
});

/** Next.js would compress a cached page again for every hit. This sends the bytes that an earlier hit made. */
export function compressOnce(response: ServerResponse): void {
  if (!isCompressedByNext(response) || !acceptsGzip(response.req.headers["accept-encoding"])) return;
  const end = response.end.bind(response) as (...rest: unknown[]) => ServerResponse;
  response.end = (text?: unknown, ...rest: unknown[]) => {
    const etag = response.getHeader("etag");
    if (typeof text !== "string" || typeof etag !== "string" || !mayCompress(response, text)) return end(text, ...rest);
    response.setHeader("Content-Encoding", "gzip");
    const copy = copies.get(etag);
    if (copy?.text === text) {
      response.setHeader("Content-Length", copy.gzipped.length);
      return end(copy.gzipped, ...rest);
    }
    response.removeHeader("Content-Length");
    response.writeHead(response.statusCode).end = () => response;
    gzip(text, (error, gzipped) => {
      if (error) return void response.destroy(error);
      // zlib returns a view of a larger block, which would stay in memory unless the bytes were copied.
      copies.set(etag, { text, gzipped: new Uint8Array(gzipped) });
      end(gzipped, ...rest);
    });
    return response;
  };
}

function mayCompress(response: ServerResponse, text: string): boolean {
  if (response.headersSent || !isFromCache(response) || text.length < MIN_COMPRESSED_BYTES) return false;
  return (
    !response.hasHeader("content-encoding") && !String(response.getHeader("cache-control")).includes("no-transform")
  );
}
