import { randomUUID } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { Stamp } from "../memory/history.ts";
import type { Log } from "../options.ts";
import type { Entry } from "../read/entry.ts";
import { type Budget, REPORT_EVERY_MS } from "./budget.ts";
import type { RedisClient } from "./connect.ts";
import { decode, encodeCheck, encodeEntry, encodeLease, type Lease } from "./encoding.ts";
import { CLAIM, FILL, RENEW } from "./lease-scripts.ts";

export interface Wanted {
  name: string;
  /** A value or a lease from before this position counts as missing. */
  position: number;
  /** So does a value that expires by then. */
  goodAt: number;
}

/** What a claim found. Null: no value, and Redis did not answer or would not grant a lease. */
export type Claim =
  | { entry: Entry; lease?: undefined; isGranted?: undefined }
  | { entry?: undefined; lease: Lease; isGranted: boolean }
  | null;

interface StoreParts {
  redis: RedisClient;
  /** Begins every value's key. */
  prefix: string;
  current: Stamp;
  budget: Budget | undefined;
  now(): number;
  onError(): void;
  log: Log;
}

/** A larger value would hold up the connection that all others share. */
const MAX_VALUE_BYTES = 8 * 2 ** 20;
const RENEWALS_A_CALL = 500;

type Argument = string | number | Buffer;
type Reply = Buffer | [value: Buffer, checkedAt: number] | null;
type Script = "cacheClaimBuffer" | "cacheFillBuffer" | "cacheRenewBuffer";
/** ioredis flattens arrays. Spreading a large batch would overflow the stack. */
type Scripts = Record<Script, (...values: (Argument | Argument[])[]) => Promise<Reply[]>>;

/** The values in Redis. Nothing that Redis does to them can make one stale, because each carries its stamp. */
export class Store {
  readonly #reportedAsLarge = new LRUCache<string, true>({ max: 100 });

  constructor(private readonly parts: StoreParts) {
    parts.redis.defineCommand("cacheClaim", { lua: CLAIM });
    parts.redis.defineCommand("cacheFill", { lua: FILL });
    parts.redis.defineCommand("cacheRenew", { lua: RENEW });
  }

  /** Reads values. With `leaseMs`, it takes the lease on each one that is missing, unless someone holds it. */
  async claim(wanted: Wanted[], leaseMs: number): Promise<Claim[]> {
    const { current, now } = this.parts;
    const { epoch, position } = current;
    const token = randomUUID();
    const offer = leaseMs ? encodeLease({ epoch, position, expiresAt: Math.ceil(now() + leaseMs), token }) : "";
    const replies = await this.#run("cacheClaimBuffer", wanted, [offer], (each) => [each.position, each.goodAt]);
    const fields = await Promise.all(
      replies.map((reply) => (Array.isArray(reply) ? decode(...reply) : reply && decode(reply))),
    );
    // A batch has one token, so a name that is in it twice finds its own lease twice. Only the first claim holds it.
    const held = new Set<string>();
    return wanted.map(({ name }, at) => {
      const field = fields[at];
      if (!field) return null;
      if (!("token" in field)) return { entry: Object.assign(field, { name }) };
      const isGranted = field.token === token && !held.has(name);
      if (isGranted) held.add(name);
      return { lease: field, isGranted };
    });
  }

  /** Gives leases up. Where there is an entry, and the lease was still the caller's, Redis stores it. */
  async fill(fills: { name: string; lease: Lease; entry?: Entry }[]): Promise<void> {
    const { budget, now } = this.parts;
    const encoded = await Promise.all(
      fills.map(async (fill) => ({ ...fill, value: fill.entry ? await encodeEntry(fill.entry) : "" })),
    );
    const filled = this.#run("cacheFillBuffer", encoded, [], ({ lease, value }) => [encodeLease(lease), value]);
    for (const { name, value } of encoded) if (value) budget?.stored(this.#keyOf(name), value.length, now());
    await Promise.all([filled, budget?.flush()]);
  }

  /** Records the positions up to which these entries are known to be current. */
  async renew(entries: Entry[]): Promise<void> {
    const checks = entries.map((entry) => ({ name: entry.name ?? "", check: encodeCheck(entry) }));
    while (checks.length > 0)
      await this.#run("cacheRenewBuffer", checks.splice(0, RENEWALS_A_CALL), [], ({ check }) => [check]);
  }

  /** Tells the budget, now and then, that the entry is worth keeping. */
  noteRead(entry: Entry, now: number): void {
    const { budget } = this.parts;
    if (!budget || !entry.name || now - (entry.reportedAt ?? 0) < REPORT_EVERY_MS) return;
    entry.reportedAt = now;
    budget.read(this.#keyOf(entry.name), now, entry.expiresAt);
  }

  /** Whether the value is small enough to cache. One that is not gets one line in the log. */
  hasRoomFor(key: string, { body }: Entry): boolean {
    if (body.length <= MAX_VALUE_BYTES) return true;
    const shown = JSON.stringify(key.slice(-200));
    if (!this.#reportedAsLarge.has(shown))
      this.parts.log.warn(
        {},
        `${shown} is not cached: it has ${body.length} bytes, and the limit is ${MAX_VALUE_BYTES}`,
      );
    this.#reportedAsLarge.set(shown, true);
    return false;
  }

  #keyOf(name: string): string {
    return `${this.parts.prefix}:${name}`;
  }

  /**
   * One server runs a batch as one script. A cluster's script may touch only one slot, so there each key gets a call
   * of its own, which follows its own redirections.
   * The calls still leave as one write a node, and a node that fails costs only its own keys.
   */
  async #run<Item extends { name: string }>(
    script: Script,
    items: Item[],
    shared: Argument[],
    argumentsOf: (item: Item) => Argument[],
  ): Promise<Reply[]> {
    const { redis, current, now, onError } = this.parts;
    const head = [current.epoch, now(), ...shared];
    const groups = redis.isCluster ? items.map((item) => [item]) : [items];
    const sockets = "nodes" in redis ? redis.nodes("master").map((node) => node.stream) : [];
    for (const socket of sockets) socket?.cork();
    const replies = groups.map((group) => {
      const keys = group.map(({ name }) => this.#keyOf(name));
      const call = (redis as RedisClient & Scripts)[script];
      return call.call(redis, keys.length, keys, head, group.flatMap(argumentsOf)).catch(() => {
        onError();
        return group.map(() => null);
      });
    });
    for (const socket of sockets) socket?.uncork();
    return (await Promise.all(replies)).flat();
  }
}
