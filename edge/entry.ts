import { promisify } from "node:util";
import { gzip } from "node:zlib";
import type { Fetched } from "./exchange";
import { append, endToEnd, type Fields, field, isWorthCompressing, timingOf, WITHHELD } from "./headers";
import { type Limits, limitsOf } from "./lifetimes";

/** An origin's answer, laid out so that a hit has nothing left to work out. */
export interface Entry {
  status: number;
  /** Names and values in turn, without those that differ from one delivery to the next. */
  head: string[];
  body: Buffer;
  /** Whether the edge compressed `body`. It keeps no second copy. */
  gzipped: boolean;
  etag: string;
  lastModified: string;
  /** The origin's own members of Cache-Status, ready to be followed by the edge's. */
  trail: string;
  /** The part of Server-Timing that is the same for every delivery. */
  timing: string;
  tags: string[];
  /** The request fields that the answer depends on, and their values in the request that fetched it. */
  vary: string[];
  variant: string;
  /** Null if the answer is for one visitor only. */
  limits: Limits | null;
  /** On the clock of `performance.now()`. */
  bornAt: number;
}

const PER_DELIVERY = new Set(["age", "cache-status", "content-length"]);

export function ageOf(entry: Entry): number {
  return (performance.now() - entry.bornAt) / 1000;
}

export function variantOf(vary: readonly string[], request: Fields): string {
  let variant = "";
  for (const name of vary) variant += `\n${field(request, name)}`;
  return variant;
}

/** Makes an entry of an answer. A 304 renews `stale`: its fields replace the stored ones, and the rest stay. */
export async function toEntry(fetched: Fetched, request: Fields, askedAt: number, stale?: Entry): Promise<Entry> {
  const renewed = fetched.status === 304 ? stale : undefined;
  const status = renewed?.status ?? fetched.status;
  const fields = { ...(renewed && fieldsOf(renewed)), ...endToEnd(fetched.fields) };
  const gzipped = renewed?.gzipped ?? isWorthCompressing(status, fields, fetched.body.length);
  const varied =
    field(fields, "vary")
      .toLowerCase()
      .match(/[\w-]+/g) ?? ([] as string[]);
  if (gzipped && !varied.includes("accept-encoding")) append(fields, "vary", "Accept-Encoding");
  // A strong ETag promises the very bytes that the origin sent.
  if (gzipped && fields.etag) fields.etag = field(fields, "etag").replace(/^"/, 'W/"');
  const vary = varied.filter((name) => !WITHHELD.has(name));
  return {
    status,
    head: Object.entries(endToEnd(fields, PER_DELIVERY)).flatMap(([name, value = []]) =>
      [value].flat().flatMap((line) => [name, line]),
    ),
    body: renewed?.body ?? unpooled(gzipped ? await promisify(gzip)(fetched.body) : fetched.body),
    gzipped,
    etag: field(fields, "etag"),
    lastModified: field(fields, "last-modified"),
    trail: fields["cache-status"] ? `${field(fields, "cache-status")}, ` : "",
    timing: timingOf(fields),
    tags: field(fields, "surrogate-key").match(/\S+/g) ?? [],
    vary,
    variant: variantOf(vary, request),
    limits: status === 200 ? limitsOf(fields) : null,
    bornAt: askedAt - (Number(fields.age) || 0) * 1000,
  };
}

function fieldsOf({ head }: Entry): Fields {
  const fields: Fields = {};
  for (let at = 0; at < head.length; at += 2) append(fields, head[at] as string, head[at + 1] as string);
  return fields;
}

/** A small buffer is a view of a larger one, which it would keep alive beyond the memory bound. */
function unpooled(view: Buffer): Buffer {
  return Buffer.alloc(view.length, view);
}
