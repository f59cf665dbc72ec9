import { randomUUID } from "node:crypto";
import type { Stamp } from "../memory/history.ts";
import type { Entry } from "../read/entry.ts";
import type { RedisClient } from "./connect.ts";
import { CLAIM, FILL } from "./fence.ts";

/** The right to load one value and store it. */
export interface Lease extends Stamp {
  expiresAt: number;
  token: string;
}

export interface Wanted {
  name: string;
  /** A value or a lease from before this position counts as missing. */
  position: number;
  /** So does a value that expires by then. */
  goodAt: number;
}

/** What a claim found. Null: no value, and Redis did not answer or would not grant a lease. */
export type Claim = { entry: Entry } | { lease: Lease; granted: boolean } | null;

export interface Fill {
  name: string;
  lease: Lease;
  /** Left out, the lease is only released. */
  entry?: Entry;
}

type Argument = string | number | Buffer;
type Script = "cacheClaimBuffer" | "cacheFillBuffer";
type Scripts = Record<Script, (...values: Argument[]) => Promise<(Buffer | null)[]>>;

/** The values in Redis. Nothing that Redis does to them can make one stale, because each carries its stamp. */
export class Store {
  constructor(
    private readonly redis: RedisClient,
    private readonly namespace: string,
    private readonly current: Stamp,
    private readonly now: () => number,
    private readonly onError: () => void,
  ) {
    redis.defineCommand("cacheClaim", { lua: CLAIM });
    redis.defineCommand("cacheFill", { lua: FILL });
  }

  /** Reads values. With `leaseMs`, it takes the lease on each one that is missing, unless someone holds it. */
  async claim(wanted: Wanted[], leaseMs: number): Promise<Claim[]> {
    const { epoch, position } = this.current;
    const token = randomUUID();
    const offer = leaseMs ? encodeLease({ epoch, position, expiresAt: Math.ceil(this.now() + leaseMs), token }) : "";
    const fields = await this.#run("cacheClaimBuffer", wanted, [offer], (each) => [each.position, each.goodAt]);
    // A batch has one token, so a name that is in it twice finds its own lease twice. Only the first claim holds it.
    const held = new Set<string>();
    return wanted.map(({ name }, at) => {
      const field = fields[at];
      const claim = field ? decode(field, held.has(name) ? null : token) : null;
      if (claim && "lease" in claim && claim.granted) held.add(name);
      return claim;
    });
  }

  async fill(fills: Fill[]): Promise<void> {
    await this.#run("cacheFillBuffer", fills, [], ({ lease, entry }) => [
      encodeLease(lease),
      entry ? encodeEntry(entry) : "",
    ]);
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
  ): Promise<(Buffer | null)[]> {
    const head = [this.current.epoch, this.now(), ...shared];
    const groups = this.redis.isCluster ? items.map((item) => [item]) : [items];
    const sockets = "nodes" in this.redis ? this.redis.nodes("master").map((node) => node.stream) : [];
    for (const socket of sockets) socket?.cork();
    const replies = groups.map((group) => {
      const keys = group.map(({ name }) => `${this.namespace}:${name}`);
      const call = (this.redis as RedisClient & Scripts)[script];
      return call.call(this.redis, keys.length, ...keys, ...head, ...group.flatMap(argumentsOf)).catch(() => {
        this.onError();
        return group.map(() => null);
      });
    });
    for (const socket of sockets) socket?.uncork();
    return (await Promise.all(replies)).flat();
  }
}

function encodeLease({ epoch, position, expiresAt, token }: Lease): string {
  return `${epoch} ${position} ${expiresAt} ${token}`;
}

function encodeEntry({ epoch, position, expiresAt, loadedAt, refreshWindow, tags, body }: Entry): Buffer {
  const head = `${epoch} ${position} ${expiresAt} ${JSON.stringify([loadedAt, refreshWindow, tags])}\n`;
  return Buffer.concat([Buffer.from(head), Buffer.from(body, "latin1")]);
}

/** A value has a body after its first line, and a lease has none. */
function decode(field: Buffer, ownToken: string | null): Claim {
  const lineEnd = field.indexOf(10);
  const head = field.toString("utf8", 0, lineEnd < 0 ? field.length : lineEnd);
  const [, epoch = "", at, until, rest = ""] = /^(\w+) (\d+) (\d+) (.*)/s.exec(head) ?? [];
  const [position, expiresAt] = [Number(at), Number(until)];
  if (lineEnd < 0) return { lease: { epoch, position, expiresAt, token: rest }, granted: rest === ownToken };
  const [loadedAt, refreshWindow, tags] = JSON.parse(rest) as [number, number, string[]];
  const body = field.toString("latin1", lineEnd + 1);
  return { entry: { epoch, position, tags, expiresAt, loadedAt, refreshWindow, body, frozen: undefined } };
}
