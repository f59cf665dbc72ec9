import { deserialize, serialize } from "node:v8";
import type { Stamp } from "../memory/history.ts";

/** A cached value, in the form that both tiers keep. */
export interface Entry extends Stamp {
  /** The position up to which none of its own tags is known to have been invalidated. */
  checkedAt: number;
  tags: string[];
  expiresAt: number;
  loadedAt: number;
  /** How long before the expiry a reader may refresh it. */
  refreshWindow: number;
  /** The serialised value, one character a byte. A Buffer would keep alive the larger block that it was cut from. */
  body: string;
  /** The value itself, once a reader of a `frozen` family has asked for it. */
  frozen?: unknown;
  /** Takes it out of the `IdIndex` that it is in. */
  unindex?(): void;
  /** Its name in Redis, once it is cached. */
  name?: string;
  /** When Redis's budget was last told that it is being read. */
  reportedAt?: number;
  /** It may well never be asked for again, so it gets no room in memory until it is. */
  isTentative?: boolean;
}

export function encodeValue(value: unknown): string {
  return serialize(value).toString("latin1");
}

/** Misses come through here as well as hits, so that both give the very same types. */
export function decodeValue<Value>(entry: Pick<Entry, "body" | "frozen">, frozen: boolean): Value | null {
  if (frozen && entry.frozen !== undefined) return entry.frozen as Value;
  const value = deserialize(Buffer.from(entry.body, "latin1"));
  if (frozen) entry.frozen = deepFreeze(value);
  return value;
}

function deepFreeze(value: unknown): unknown {
  if (typeof value !== "object" || Object.isFrozen(value) || ArrayBuffer.isView(value)) return value;
  for (const member of Object.values(Object.freeze(value) as object)) deepFreeze(member);
  return value;
}
