import { setTimeout as sleep } from "node:timers/promises";
import type { Sql } from "@/db/client";
import { type Cache, TRUST_MS, type Trust } from "@/lib/cache";
import { effectsOf } from "@/lib/catalog/tags";
import { loop, type Worker } from "@/lib/loop";
import type { Log } from "@/lib/platform/log";
import type { Settings } from "@/lib/platform/settings";
import { enqueuePurge } from "@/lib/purge/queue";
import { beginEpoch, ROWS_AT_ONCE, type Row, readOutbox, retire, type Snapshot } from "./outbox";

/** NOTIFY is lost across a reconnect and behind PgBouncer, so the poll is what the promise rests on. */
const POLL_MS = 100;

interface Parts {
  /** A connection of its own, so that a busy pool cannot hold invalidations up. */
  sql: Sql;
  cache: Cache;
  trust: Trust;
  settings: Settings;
  log: Log;
}

/** Applies the outbox to Redis, vouches for Redis while that works, and queues the edge's purges. Every origin runs one. */
export class Relay {
  /** Called when there is something new in the purge queue. */
  onPurgeQueued = (): void => {};
  readonly trust: Trust;
  readonly #worker: Worker;
  #settling: { since: number; resolve(): void }[] = [];
  #epoch = { name: "", seenAt: 0 };
  #stuck = { id: 0, since: 0 };

  constructor(private readonly parts: Parts) {
    this.trust = parts.trust;
    this.#worker = loop(parts.log, "relay", POLL_MS, () => this.#pass());
    const { wake } = this.#worker;
    // Behind a pooler, LISTEN would stay on a session that is no longer ours.
    if (!parts.sql.options.prepare) return;
    parts.sql.listen("outbox", wake, wake).catch((err) => parts.log.warn({ err }, "no notifications; polling only"));
  }

  /** Resolves once no origin can serve a value from before this call: Redis has confirmed, or the trust has run out. */
  async settle(): Promise<void> {
    const since = this.trust.clock();
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => {
      // A timer may fire a millisecond early.
      timer = setTimeout(resolve, TRUST_MS + 2);
      this.#settling = [...this.#settling.filter((other) => other.since > since - TRUST_MS), { since, resolve }];
      this.#worker.wake();
    });
    clearTimeout(timer);
    // Another origin may go on trusting the epoch before this one, perhaps on another Redis.
    const left = Math.min(since, this.#epoch.seenAt) + TRUST_MS - this.trust.clock();
    if (left > 0) await sleep(left + 2);
  }

  async stop(): Promise<void> {
    await this.#worker.stop();
    await this.parts.sql.end({ timeout: 1 });
  }

  async #pass(): Promise<boolean> {
    const { sql, cache } = this.parts;
    const startedAt = this.trust.clock();
    const snapshot = await readOutbox(sql);
    const { epoch, redisServer, rows } = snapshot;
    if (epoch !== this.#epoch.name) this.#epoch = { name: epoch, seenAt: this.trust.clock() };
    cache.store.setEpoch(epoch);

    const { server } = cache.store;
    if (!server) return this.#withoutRedis(snapshot);
    if (server !== redisServer) {
      // Earlier rows went to another server, so this one may have missed them.
      await beginEpoch(sql, epoch, server);
      return true;
    }
    await cache.invalidate(effectsOf(rows).keys);
    if (cache.store.server !== server) return true;

    const coveredAll = rows.length < ROWS_AT_ONCE;
    if (coveredAll) this.#confirm(startedAt);
    await this.#retire(rows);
    return !coveredAll;
  }

  #confirm(moment: number): void {
    this.trust.confirm(moment);
    for (const { since, resolve } of this.#settling) if (since <= moment) resolve();
    this.#settling = this.#settling.filter(({ since }) => since > moment);
  }

  /** If no origin can apply a row for a second, Redis's contents are given up, and the edge still gets its purges. */
  async #withoutRedis({ epoch, rows }: Snapshot): Promise<boolean> {
    const id = rows[0]?.id;
    if (id === undefined) return false;
    if (id !== this.#stuck.id) this.#stuck = { id, since: this.trust.clock() };
    if (this.trust.clock() - this.#stuck.since < TRUST_MS) return false;
    await beginEpoch(this.parts.sql, epoch, "");
    await this.#retire(rows);
    return false;
  }

  async #retire(rows: Row[]): Promise<void> {
    const { sql, settings } = this.parts;
    if (rows.length > 0 && (await retire(sql, rows, (tx, tags) => enqueuePurge(tx, settings, tags))))
      this.onPurgeQueued();
  }
}
