import type { IncomingMessage, ServerResponse } from "node:http";
import { gunzipSync } from "node:zlib";
import { acceptsGzip, matchesEtag } from "@cho-pho/cache/http";
import { ageOf, type Entry } from "./entry";

export function deliverHit(request: IncomingMessage, response: ServerResponse, entry: Entry, fresh: number): void {
  const left = fresh - ageOf(entry);
  deliver(request, response, entry, `hit; ttl=${left > 0 ? Math.ceil(left) : Math.min(-1, Math.ceil(left))}`);
}

/** Sends an entry in the form that this visitor can take. `outcome` is the edge's part of Cache-Status. */
export function deliver(request: IncomingMessage, response: ServerResponse, entry: Entry, outcome: string): void {
  const status = `${entry.trail}edge; ${outcome}`;
  const age = entry.limits ? String(Math.floor(ageOf(entry))) : "";
  const head = [...entry.head, "cache-status", status];
  if (age) head.push("age", age);
  if (entry.timing)
    head.push("server-timing", `cache-status;desc="${status}", ${entry.timing}${age && `, age;desc=${age}`}`);
  if (entry.limits && isNotModified(request, entry)) {
    response.writeHead(304, head).end();
    return;
  }
  let { body } = entry;
  if (entry.gzipped && acceptsGzip(request.headers["accept-encoding"])) head.push("content-encoding", "gzip");
  else if (entry.gzipped) body = gunzipSync(body);
  head.push("content-length", String(body.length));
  response.writeHead(entry.status, head).end(body);
}

/** If-None-Match compares weakly, and a date counts only without it (RFC 9110 §13.1). */
function isNotModified({ headers }: IncomingMessage, { etag, lastModified }: Entry): boolean {
  const { "if-none-match": held, "if-modified-since": since } = headers;
  if (held === undefined) return since !== undefined && Date.parse(lastModified) <= Date.parse(since);
  return etag === "" ? held === "*" : matchesEtag(held, etag);
}
