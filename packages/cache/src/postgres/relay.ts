import { EVERYTHING } from "../config.ts";
import { InvalidationFailed, type Invalidator, type InvalidatorParts, MAX_TAGS, POLL_MS } from "../invalidator.ts";
import { TRUST_MS } from "../trust.ts";
import type { Worker } from "../util/loop.ts";
import { atMost, coalesce, sleepUntil } from "../util/wait.ts";
import type { DatabaseClock } from "./clock.ts";
import { connectDatabase, isPooled, type Sql } from "./connect.ts";
import {
  adoptFeed,
  adoptFingerprint,
  announce,
  compactOutbox,
  type Follower,
  FROM_THE_START,
  follow,
  type Poll,
  pollOutbox,
  retire,
} from "./outbox.ts";
import { CHANNEL } from "./trigger-functions.ts";

interface RelayParts extends InvalidatorParts {
  url: string;
  /** For all but the poll, which has a connection of its own so that nothing can hold it up. */
  pool: Sql;
  clock: DatabaseClock;
  follower: Follower;
}

/** A pass starts over after it has begun an epoch or shortened a backlog, but not without end. */
const MAX_ROUNDS = 8;
const NOTABLE_SKEW_MS = 1000;
const MISSING_SCHEMA = /^(3F000|42883)$/;
const NOT_GRANTED = "42501";

/**
 * Carries the outbox's rows to the feed and on to the purge queue. Each pass that succeeds renews the process's trust
 * in its cache. Every process runs one.
 */
export class Relay implements Invalidator {
  readonly started: Promise<unknown>;
  /** What the last poll showed. */
  latest: Poll | undefined;
  readonly #sql: Sql;
  readonly #workers: Worker[];
  readonly catchUp = coalesce(() => this.#relay());
  #epoch = "";
  #cursor = FROM_THE_START;
  #retiring: Promise<void> | undefined;
  #retireAgain = false;
  /** The oldest row that could not be sent to Redis, and since when. */
  #unsent = { id: "", since: 0 };
  #skewed = false;
  #pooled: boolean | undefined;
  #listener: { unlisten(): Promise<void> } | undefined;

  constructor(private readonly parts: RelayParts) {
    this.#sql = connectDatabase(parts.url);
    this.started = this.catchUp().catch(() => {});
    this.#workers = [
      parts.activity.loop("Relaying changes", POLL_MS, () => this.catchUp().then(() => {})),
      parts.activity.loop(
        "Listening for changes",
        TRUST_MS,
        () => this.#listen(),
        () => Boolean(this.#listener),
      ),
    ];
  }

  /** The tags go through the outbox, so they are kept even while Redis is away. */
  async invalidate(tags: readonly string[]): Promise<void> {
    await announce(this.parts.pool, tags.length > MAX_TAGS ? [EVERYTHING] : tags).catch((cause) => {
      throw new InvalidationFailed(`PostgreSQL did not record an invalidation: ${cause.message || cause.code}`, {
        cause,
      });
    });
    await this.settle();
  }

  async settle(): Promise<void> {
    this.parts.activity.use();
    const since = performance.now();
    const applied = await atMost(this.catchUp(), TRUST_MS).catch(() => false);
    await (applied ? this.parts.feed.propagated(since) : sleepUntil(since + TRUST_MS));
  }

  async stop(): Promise<void> {
    await Promise.all(this.#workers.map((worker) => worker.stop()));
    await this.#retiring;
    await this.#sql.end({ timeout: 1 });
  }

  /** Returns whether every change that was committed before it began is now in the feed. */
  async #relay(): Promise<boolean> {
    const { feed, trust, follower, activity, log } = this.parts;
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const startedAt = trust.clock();
      const poll = await this.#poll();
      if (poll.problem) activity.use();
      if (!poll.epoch) {
        trust.revoke();
        await follow(this.#sql, follower, poll);
      } else if (poll.epoch !== this.#epoch) {
        // After a restore, the cursor may be another database's.
        [this.#epoch, this.#cursor] = [poll.epoch, FROM_THE_START];
        feed.setDatabaseEpoch(poll.epoch);
      } else if (!poll.sameDatabase) {
        trust.revoke();
        await adoptFingerprint(this.#sql, follower, poll);
        log.info("The database or its triggers have changed, so a new epoch begins");
      } else if (!poll.changes) {
        await compactOutbox(this.#sql);
      } else if (activity.idle && poll.changes.length === 0) {
        // It watches for the edges alone, and needs no trust, so Redis is left in peace.
        this.#retire(poll, startedAt);
        return false;
      } else {
        await feed.sync(poll.changes).catch((error) => this.#withoutRedis(poll, startedAt, error));
        if (feed.id === poll.feed) {
          if (!poll.problem) trust.confirm(startedAt);
          this.#retire(poll, startedAt);
          return true;
        }
        // Earlier rows went to another feed, so this one may have missed them.
        await adoptFeed(this.#sql, follower, poll, feed.id);
        if (poll.feed)
          log.info("Redis has been replaced or emptied, or another one has the same namespace, so a new epoch begins");
      }
    }
    return false;
  }

  async #poll(): Promise<Poll> {
    const { follower, clock, activity, log } = this.parts;
    const askedAt = performance.now();
    this.latest = await pollOutbox(this.#sql, follower, this.#cursor).catch((error) => {
      activity.use();
      if (error.code === NOT_GRANTED)
        throw new Error(`This role may not use the cache. As the tables' owner, run "cho-pho-cache grant <role>"`);
      if (!MISSING_SCHEMA.test(error.code)) throw error;
      throw new Error('The triggers are not installed, so nothing is cached. Run "cho-pho-cache install"');
    });
    clock.observe(this.latest.now, askedAt);
    const skewed = Math.abs(clock.skewMs) >= NOTABLE_SKEW_MS;
    if (skewed && !this.#skewed) log.warn({}, `This machine's clock differs from PostgreSQL's by ${clock.skewMs} ms`);
    this.#skewed = skewed;
    return this.latest;
  }

  /**
   * Handles a pass that could not reach Redis. Once a row has waited for a second, a new epoch makes every cached value
   * a miss. The row can then leave the outbox without the feed, and the edges still get their purges.
   */
  async #withoutRedis(poll: Poll, startedAt: number, error: unknown): Promise<never> {
    const id = poll.changes?.[0]?.id;
    if (id && id !== this.#unsent.id) this.#unsent = { id, since: startedAt };
    if (!id || !poll.feed) this.#retire(poll, startedAt);
    else if (startedAt - this.#unsent.since >= TRUST_MS) {
      await adoptFeed(this.#sql, this.parts.follower, poll, "");
      this.#retire(poll, this.#unsent.since);
    }
    throw error;
  }

  /**
   * An edge is purged only after every process is fresh, or it could fetch the old page again. That can take a second,
   * so it goes on beside the polls, which meanwhile return the same rows again.
   */
  #retire({ changes, cursor, epoch }: Poll, since: number): void {
    const { feed, pool, follower, purger } = this.parts;
    this.#retireAgain = Boolean(this.#retiring);
    this.#retiring ??= (async () => {
      if (changes?.length) {
        await feed.propagated(since);
        if (await retire(pool, follower, changes)) purger.wake();
      }
      if (epoch === this.#epoch) this.#cursor = cursor;
    })()
      // The cursor has not moved, so the next poll brings the same rows.
      .catch(() => {})
      .finally(() => {
        this.#retiring = undefined;
        if (this.#retireAgain) this.#workers[0]?.wake();
      });
  }

  /** Rules with `notify` wake the relay before its next poll. */
  async #listen(): Promise<void> {
    await this.started;
    const { activity, url } = this.parts;
    if (activity.resting) {
      // It would otherwise connect again whenever a database that scales to zero had stopped.
      await this.#listener?.unlisten();
      this.#listener = undefined;
    } else if (!this.#listener && this.latest) {
      const wake = (): void => this.#workers[0]?.wake();
      // Behind a pooler, LISTEN would stay on a session that is no longer ours.
      this.#pooled ??= await isPooled(url);
      if (!this.#pooled) this.#listener = await this.#sql.listen(CHANNEL, wake, wake);
    }
  }
}
