import { once } from "node:events";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import type { Fields } from "./directives";

export interface Answer {
  status: number;
  fields: Fields;
  /** The start of the body, or all of it if `complete`. */
  body: Buffer;
  complete: boolean;
  /** Until the head arrived. */
  ms: number;
}

export interface ProbeOptions {
  headers?: Fields;
  timeoutMs?: number;
  maxBytes?: number;
}

/** Sends one GET. The audit's keeps to its rate and to robots.txt. */
export type Get = (url: string, headers?: Fields) => Promise<Answer>;

export const TIMEOUT_MS = 10_000;
const MAX_BODY_BYTES = 1024 * 1024;
/** The head is what matters, so a body that streams for ever is not waited for. */
const BODY_MS = 2000;

/**
 * One GET, with no cookies and no redirect followed. It is not `fetch`, which adds `Cache-Control: no-cache` to a
 * conditional request and so changes what is being measured.
 */
export async function probe(url: string, options: ProbeOptions = {}): Promise<Answer> {
  const { headers, timeoutMs = TIMEOUT_MS, maxBytes = MAX_BODY_BYTES } = options;
  const startedAt = performance.now();
  const request = (url.startsWith("https:") ? https : http).get(url, {
    headers: { "User-Agent": "cho-pho-inspect", Accept: "text/html,*/*;q=0.8", ...headers },
    maxHeaderSize: 256 * 1024,
  });
  // An error after the head only cuts the body short, which `complete` reports.
  request.on("error", () => {});
  const [response] = (await once(request, "response", { signal: AbortSignal.timeout(timeoutMs) }).catch((error) => {
    request.destroy();
    if (error.name !== "AbortError") throw error;
    throw Object.assign(new Error(`no answer within ${timeoutMs / 1000} s`), { code: "ETIMEDOUT" });
  })) as [IncomingMessage];
  const ms = Math.round(performance.now() - startedAt);
  return {
    status: response.statusCode as number,
    fields: fieldsOf(response),
    ms,
    ...(await readStart(response, maxBytes)),
  };
}

function readStart(response: IncomingMessage, maxBytes: number): Promise<Pick<Answer, "body" | "complete">> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  const timer = setTimeout(() => response.destroy(), BODY_MS);
  return new Promise((resolve) => {
    response.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      bytes += chunk.length;
      if (bytes > maxBytes) response.destroy();
    });
    response.on("close", () => {
      clearTimeout(timer);
      resolve({ body: Buffer.concat(chunks), complete: response.readableEnded });
    });
  });
}

/** Failing at every address of a host gives an error with a code and no message. */
export function causeOf(error: unknown): string {
  const { message, code } = error as NodeJS.ErrnoException;
  return message.trim() || String(code);
}

/** Cookies lose their values here, because reports end up in CI logs. */
function fieldsOf({ headersDistinct }: IncomingMessage): Fields {
  const hide = (line: string): string => line.replace(/=[^;]*/, "=…");
  return Object.fromEntries(
    Object.entries(headersDistinct).map(([name, lines = []]) => [
      name,
      (name === "set-cookie" ? lines.map(hide) : lines).join(", "),
    ]),
  );
}
