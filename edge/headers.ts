import type { IncomingMessage, ServerResponse } from "node:http";
import { CACHE_CONTROL } from "@cho-pho/cache/policy";
import type { Problem } from "@/lib/platform/http/problem";
import { COMPRESSED, PERSONAL_HEADERS } from "./rules";

/** Header fields by their lower-case names. */
export type Fields = Record<string, string | string[] | undefined>;

const HOP_BY_HOP = new Set(["connection", "expect", "keep-alive", "te", "trailer", "transfer-encoding", "upgrade"]);
const CONDITIONS = ["if-match", "if-modified-since", "if-none-match", "if-range", "if-unmodified-since", "range"];
const COMPRESSIBLE_TYPE = new RegExp(COMPRESSED.types);

/** What an origin never sees of a request for a cached route: the edge wants the whole, plain answer. */
export const WITHHELD: ReadonlySet<string> = new Set([
  ...HOP_BY_HOP,
  ...PERSONAL_HEADERS,
  ...CONDITIONS,
  "accept-encoding",
  "content-length",
]);

/** A field's value, with repeated lines joined; empty if it is absent. */
export function field(fields: Fields, name: string): string {
  const value = fields[name] ?? "";
  return typeof value === "string" ? value : value.join(", ");
}

export function endToEnd(fields: Fields, dropped: ReadonlySet<string> = HOP_BY_HOP): Fields {
  const kept: Fields = {};
  for (const name in fields) if (!dropped.has(name)) kept[name] = fields[name];
  return kept;
}

export function forwardedFields(request: IncomingMessage, dropped?: ReadonlySet<string>): Fields {
  const fields = endToEnd(request.headers, dropped);
  append(fields, "x-forwarded-for", request.socket.remoteAddress ?? "unknown");
  return fields;
}

/** Adds a member to the end of a list field. */
export function append(fields: Fields, name: string, member: string): void {
  const before = field(fields, name);
  fields[name] = before ? `${before}, ${member}` : member;
}

export function isWorthCompressing(status: number, fields: Fields, bytes: number): boolean {
  return (
    status === COMPRESSED.status &&
    bytes >= COMPRESSED.minBytes &&
    !fields["content-encoding"] &&
    COMPRESSIBLE_TYPE.test(field(fields, "content-type"))
  );
}

/** The caching headers of an HTML answer, as Server-Timing for the cache badge. A page can read no other header. */
export function timingOf(fields: Fields): string {
  if (!field(fields, "content-type").startsWith("text/html")) return "";
  const etag = field(fields, "etag").replace(/^W\//, "");
  return `cache-control;desc="${field(fields, "cache-control")}"${etag && `, etag;desc=${etag}`}`;
}

/** An answer that the edge makes up itself. */
export function answer(response: ServerResponse, status: number, body: object, fields: Fields = {}): void {
  response.writeHead(status, {
    "Content-Type": "application/json",
    "Cache-Control": CACHE_CONTROL.private,
    "Cache-Status": "edge; fwd=bypass",
    ...fields,
  });
  response.end(JSON.stringify(body));
}

export function refuse(response: ServerResponse, problem: Problem, fields?: Fields): void {
  answer(response, problem.status, problem, { ...problem.headers, ...fields });
}
