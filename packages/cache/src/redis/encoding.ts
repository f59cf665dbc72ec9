// Values and leases as Redis holds them. `lease-scripts.ts` reads the first three words of each.
import { promisify } from "node:util";
import { brotliCompress, brotliDecompress, constants } from "node:zlib";
import type { Stamp } from "../memory/history.ts";
import type { Entry } from "../read/entry.ts";

/** The right to load one value and store it. */
export interface Lease extends Stamp {
  expiresAt: number;
  token: string;
}

/** A page holds its text three times, as HTML, as a payload and in segments. Brotli's window spans all three. */
const COMPRESSED_FROM_BYTES = 8192;
const QUICKLY = { params: { [constants.BROTLI_PARAM_QUALITY]: 2 } };
const [compress, decompress] = [promisify(brotliCompress), promisify(brotliDecompress)];

type Details = [loadedAt: number, refreshWindow: number, tags: string[], isCompressed: boolean];

const headOf = ({ epoch, position, expiresAt }: Lease | Entry): string => `${epoch} ${position} ${expiresAt}`;

export const encodeLease = (lease: Lease): string => `${headOf(lease)} ${lease.token}`;

export const encodeCheck = (entry: Entry): string => `${headOf(entry)} ${entry.checkedAt}`;

export async function encodeEntry(entry: Entry): Promise<Buffer> {
  const body = Buffer.from(entry.body, "latin1");
  const isLarge = body.length >= COMPRESSED_FROM_BYTES;
  const details: Details = [entry.loadedAt, entry.refreshWindow, entry.tags, isLarge];
  const head = Buffer.from(`${headOf(entry)} ${JSON.stringify(details)}\n`);
  return Buffer.concat([head, isLarge ? await compress(body, QUICKLY) : body]);
}

/** A value has a body after its first line, and a lease has none. */
export async function decode(field: Buffer, checkedAt = 0): Promise<Entry | Lease> {
  const lineEnd = field.indexOf(10);
  const head = field.toString("utf8", 0, lineEnd < 0 ? field.length : lineEnd);
  const [, epoch = "", at, until, rest = ""] = /^(\w+) (\d+) (\d+) (.*)/s.exec(head) ?? [];
  const [position, expiresAt] = [Number(at), Number(until)];
  if (lineEnd < 0) return { epoch, position, expiresAt, token: rest };
  const [loadedAt, refreshWindow, tags, isCompressed] = JSON.parse(rest) as Details;
  const bytes = field.subarray(lineEnd + 1);
  const body = (isCompressed ? await decompress(bytes) : bytes).toString("latin1");
  return { epoch, position, checkedAt: checkedAt || position, tags, expiresAt, loadedAt, refreshWindow, body };
}
