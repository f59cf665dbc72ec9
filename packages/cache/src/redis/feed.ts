import { hash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Redis } from "ioredis";
import type { TagHistory } from "../memory/history.ts";
import { TRUST_MS, type Trust } from "../trust.ts";
import { atMost, coalesce, sleepUntil } from "../util/wait.ts";
import type { RedisClient } from "./connect.ts";
import { BYTES_AN_ENTRY, GOODBYE, KEPT_BYTES, LEAVE, syncScript } from "./feed-script.ts";

/** One invalidation. Its id tells it from the same one sent again. */
export interface Change {
  id: string;
  tags: readonly string[];
}

type Reply =
  ["other"] | ["lost"] | ["ok", from: number, head: number, slowest: number, unseen: string[], lastPath: number];

const CONNECT_MS = 2000;
const MAX_RESTARTS = 5;

const OPEN_FEEDS = new Set<Feed>();

/** Next.js ends with `process.exit`, which waits for nothing. `close` has written its command before it first waits. */
function sayGoodbyes(): void {
  for (const feed of OPEN_FEEDS) void feed.close();
}

/** The sequence of invalidations in Redis, which every process follows into its own `TagHistory`. */
export class Feed {
  /** Empty until the first contact. */
  id = "";
  /** Called a few times before Redis drops the invalidations that are the latest now. */
  beforeTrimming = (): void => {};
  /** Names this process to the others. */
  readonly member = randomUUID();
  onGoodbye: ((member: string) => void) | undefined;
  readonly #key: string;
  readonly #subscriber: RedisClient;
  readonly #connected: Promise<unknown>;
  readonly #exchange = coalesce(() => this.#catchUp());
  #scriptHash = "";
  #databaseEpoch = "";
  #outgoing: string[] = [];
  #lastChangeId = "";
  /** Every other process that trusts its cache has applied the feed up to here. */
  #appliedByAll = 0;
  #appliedBytes = 0;
  #closed = false;

  constructor(
    private readonly redis: RedisClient,
    namespace: string,
    private readonly history: TagHistory,
    private readonly trust: Trust,
  ) {
    this.#key = `${namespace}:feed`;
    if (redis.status === "wait") redis.connect().catch(() => {});
    this.#connected = atMost(redis.status === "ready" ? Promise.resolve([]) : once(redis, "ready"), CONNECT_MS).catch(
      () => {},
    );
    // Messages only save time. If they are lost or denied, the poll finds the same invalidations.
    this.#subscriber = (redis as Redis).duplicate().on("error", () => {});
    if (this.#subscriber.status === "wait") this.#subscriber.connect().catch(() => {});
    this.#subscriber.on("ready", () => this.#subscriber.subscribe(this.#key).catch(() => {}));
    this.#subscriber.on("message", (_, message: string) => {
      if (message.startsWith(GOODBYE)) this.onGoodbye?.(message.slice(GOODBYE.length));
      else if (message !== this.member) this.sync().catch(() => {});
    });
    if (OPEN_FEEDS.size === 0) process.on("exit", sayGoodbyes);
    OPEN_FEEDS.add(this);
  }

  /** Appends the changes, and resolves once this process has applied all that the feed held at some moment after the call. */
  sync(changes: readonly Change[] = []): Promise<void> {
    for (const { id, tags } of changes) this.#outgoing.push(`${id} ${JSON.stringify(tags)}`);
    return this.#exchange();
  }

  setDatabaseEpoch(epoch: string): void {
    if (epoch === this.#databaseEpoch) return;
    this.#databaseEpoch = epoch;
    this.#changeEpoch();
  }

  /**
   * Resolves once no other process can serve what this one knows to be stale: each has said that it has applied the
   * same invalidations, or its trust has run out. That is certain one second after `since`, whatever has failed.
   */
  async propagated(since: number): Promise<void> {
    const { epoch, position, epochSeenAt } = this.history;
    // Processes that still trust the previous epoch are not among this feed's members, so nothing reports their
    // progress. Their trust ends at most a second after the new epoch began.
    const earliest = Math.min(since, epochSeenAt) + TRUST_MS;
    const isDone = (): boolean => epoch === this.history.epoch && this.#appliedByAll >= position;
    for (let pause = 1; !isDone() && performance.now() < since + TRUST_MS; pause = Math.min(pause * 2, 16)) {
      await sleep(pause);
      await atMost(this.sync(), since + TRUST_MS - performance.now()).catch(() => {});
    }
    await sleepUntil(earliest);
  }

  async close(): Promise<void> {
    this.#closed = true;
    OPEN_FEEDS.delete(this);
    if (OPEN_FEEDS.size === 0) process.off("exit", sayGoodbyes);
    this.trust.revoke();
    this.#subscriber.disconnect();
    await atMost(this.redis.eval(LEAVE, 1, this.#key, this.member, this.#key), CONNECT_MS).catch(() => {});
  }

  async #catchUp(): Promise<void> {
    await this.#connected;
    let outgoing = this.#outgoing.splice(0);
    if (this.redis.status !== "ready") throw new Error("Redis is not connected");
    if (!this.id) await this.#join();
    for (let restarts = 0; restarts < MAX_RESTARTS; ) {
      if (this.#closed) throw new Error("The cache is closed");
      const reply = await this.#call(outgoing);
      if (reply[0] !== "ok") {
        restarts++;
        await (reply[0] === "lost" ? this.#replace() : this.#join());
        continue;
      }
      const [, from, head, slowest, unseen, lastPath] = reply;
      outgoing = [];
      if (from > this.history.position + 1) this.history.skipTo(from - 1, lastPath);
      this.#apply(unseen);
      this.#appliedByAll = Math.max(this.#appliedByAll, slowest);
      if (this.history.position < head) continue;
      // The next call tells a waiting writer that these have been applied.
      if (unseen.length > 0) this.#exchange().catch(() => {});
      return;
    }
    throw new Error("Redis keeps losing the feed of invalidations");
  }

  async #call(outgoing: string[]): Promise<Reply> {
    const values = [this.#key, this.member, String(this.history.position), this.#lastChangeId, "", this.#key];
    try {
      return (await this.redis.evalsha(this.#scriptHash, 1, ...values, ...outgoing)) as Reply;
    } catch (error) {
      if ((error as Error).message.startsWith("NOSCRIPT")) return ["lost"];
      throw error;
    }
  }

  #apply(unseen: string[]): void {
    for (const text of unseen) {
      const space = text.indexOf(" ");
      this.#lastChangeId = text.slice(0, space);
      this.history.record(JSON.parse(text.slice(space + 1)));
      this.#appliedBytes += text.length + BYTES_AN_ENTRY;
    }
    if (this.#appliedBytes < KEPT_BYTES / 3) return;
    this.#appliedBytes = 0;
    this.beforeTrimming();
  }

  /** Follows the feed that Redis has, from its beginning. */
  async #join(): Promise<void> {
    const id = await this.redis.hget(this.#key, "id");
    if (id) this.#follow(id);
    else await this.#replace();
  }

  /** Begins a new feed in place of one that may have lost invalidations, unless another process already has. */
  async #replace(): Promise<void> {
    const id = randomUUID();
    const values = [this.#key, this.member, 0, "", this.id || "none", this.#key];
    const [outcome] = (await this.redis.eval(syncScript(id), 1, ...values)) as Reply;
    if (outcome === "ok") this.#follow(id);
    else await this.#join();
  }

  #follow(id: string): void {
    this.id = id;
    this.#scriptHash = hash("sha1", syncScript(id));
    this.#lastChangeId = "";
    this.#appliedByAll = 0;
    this.history.skipTo(0);
    this.#changeEpoch();
  }

  #changeEpoch(): void {
    this.trust.revoke();
    this.history.setEpoch(this.id, this.#databaseEpoch);
  }
}
