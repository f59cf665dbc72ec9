import { setImmediate } from "node:timers/promises";
import type { z } from "zod";
import { slices } from "../slices";
import { parseInput } from "./parse";
import { Problem } from "./problem";

/** Bytes in a JSON or form body, unless a route allows more. */
const BODY_LIMIT = 64 * 1024;

type Message = Pick<Request, "headers" | "body">;

export function isForm(request: Message): boolean {
  return /^(application\/x-www-form-urlencoded|multipart\/form-data)/i.test(request.headers.get("content-type") ?? "");
}

/** The answer to a form post. `path` stays relative, so no request header decides where the browser goes. */
export function seeOther(path: string, headers: HeadersInit = {}): Response {
  const response = new Response(null, { status: 303, headers });
  response.headers.set("Location", path);
  return response;
}

/** The body as it arrives, refused with a 413 as soon as it is known to pass `limit`. */
export async function* readChunks(request: Message, limit: number): AsyncGenerator<Uint8Array> {
  const refuseOver = (size: number): void => {
    if (size > limit)
      throw new Problem(413, `The request body is over the limit of ${limit.toLocaleString("en")} bytes.`);
  };
  refuseOver(Number(request.headers.get("content-length")));
  let size = 0;
  // Cancelling the stream would close the connection before the 413 could be sent.
  for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
    // Node.js would otherwise read megabytes of an upload in each pass of the event loop, while shoppers wait.
    if (size > 0) await setImmediate();
    size += chunk.length;
    refuseOver(size);
    yield chunk;
  }
}

/** The whole body, under the same limit. */
export async function readBytes(
  request: Message,
  limit: number,
  onChunk?: (bytes: number) => void,
): Promise<Buffer<ArrayBuffer>> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of readChunks(request, limit)) {
    onChunk?.(chunk.length);
    chunks.push(chunk);
  }
  // Joining a large upload in one go would hold up every other request.
  const body = Buffer.alloc(chunks.reduce((size, { length }) => size + length, 0));
  let at = 0;
  for await (const slice of slices(chunks, 8)) {
    for (const chunk of slice) {
      body.set(chunk, at);
      at += chunk.length;
    }
  }
  return body;
}

/** A JSON or form body, checked against a schema. A form's values are all strings or files. */
export async function readBody<Schema extends z.ZodType>(
  request: Message,
  schema: Schema,
  limit = BODY_LIMIT,
): Promise<z.output<Schema>> {
  const body = new Response(await readBytes(request, limit), { headers: request.headers });
  const form = isForm(request);
  const input: unknown = await (form ? body.formData().then(Object.fromEntries) : body.json()).catch(() => {
    throw new Problem(400, `The request body is not ${form ? "a valid form" : "valid JSON"}.`);
  });
  if (hasNul(input)) throw new Problem(400, "The request body holds a NUL character, which cannot be stored.");
  return parseInput(schema, input);
}

function hasNul(input: unknown): boolean {
  const pending = [input];
  for (const value of pending) {
    if (typeof value === "string" && value.includes("\0")) return true;
    if (value && typeof value === "object") for (const inner of Object.values(value)) pending.push(inner);
  }
  return false;
}
