import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { EVERYTHING } from "../config.ts";
import { InvalidationFailed, type Invalidator, type InvalidatorParts, MAX_TAGS, POLL_MS } from "../invalidator.ts";
import type { Worker } from "../util/loop.ts";
import { atMost, coalesce } from "../util/wait.ts";

/** How long an invalidation waits for a Redis that is away before it fails. */
const PATIENCE_MS = 2000;

/** Invalidation without a database: tags go straight to the feed. Those that fail are kept, and sent when Redis is back. */
export class RedisInvalidator implements Invalidator {
  readonly started: Promise<unknown>;
  readonly #worker: Worker;
  readonly catchUp = coalesce(() => this.#sendAndConfirm());
  #unsent = new Set<string>();
  #feedId = "";
  /** Resolves when the latest tags that were sent have reached every process. */
  #everywhere: Promise<void> = Promise.resolve();

  constructor(private readonly parts: InvalidatorParts) {
    this.started = this.catchUp().catch(() => {});
    this.#worker = parts.activity.loop("Following Redis", POLL_MS, this.catchUp);
  }

  async invalidate(tags: readonly string[]): Promise<void> {
    this.#keep(tags);
    const deadline = performance.now() + PATIENCE_MS;
    let cause: unknown;
    while (performance.now() < deadline) {
      try {
        const sent = await atMost(this.catchUp(), deadline - performance.now());
        if (sent) return await sent.everywhere;
      } catch (error) {
        cause = error;
        await sleep(POLL_MS);
      }
    }
    this.parts.trust.revoke();
    throw new InvalidationFailed("Redis did not record an invalidation. This process will keep trying.", { cause });
  }

  /** Without a database, only `invalidate` makes anything stale, and it does its own waiting. */
  async settle(): Promise<void> {}

  stop(): Promise<void> {
    return this.#worker.stop();
  }

  #keep(tags: Iterable<string>): void {
    this.parts.activity.use();
    for (const tag of tags) this.#unsent.add(tag);
    if (this.#unsent.size > MAX_TAGS) this.#unsent = new Set([EVERYTHING]);
  }

  async #sendAndConfirm(): Promise<{ everywhere: Promise<void> }> {
    const { feed, trust } = this.parts;
    const startedAt = trust.clock();
    const tags = [...this.#unsent];
    this.#unsent.clear();
    await feed.sync(tags.length > 0 ? [{ id: randomUUID(), tags }] : []).catch((error) => {
      this.#keep(tags);
      throw error;
    });
    trust.confirm(startedAt);
    // A Redis that has lost the feed may have lost queued purges too.
    const stale = this.#feedId && this.#feedId !== feed.id ? [EVERYTHING] : tags;
    this.#feedId = feed.id;
    if (stale.length > 0) this.#everywhere = this.#spread(stale);
    return { everywhere: this.#everywhere };
  }

  /** An edge is purged only after every process is fresh, or it could fetch the old page again. */
  async #spread(tags: string[]): Promise<void> {
    await this.parts.feed.propagated(performance.now());
    await this.parts.purger.purge(tags).catch(() => this.#keep(tags));
  }
}
