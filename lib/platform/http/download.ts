import { Readable } from "node:stream";

/** A file that is written only as fast as the client reads it. */
export function download(chunks: AsyncIterable<Uint8Array>, type: string, name: string): Response {
  return new Response(Readable.toWeb(Readable.from(chunks, { objectMode: false })) as ReadableStream, {
    headers: { "Content-Type": type, "Content-Disposition": `attachment; filename="${name}"` },
  });
}
