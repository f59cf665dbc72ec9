import { Activity } from "./activity.ts";
import { DEFAULT_ALL_PAGES_TAG, EVERYTHING } from "./config.ts";
import { optionsFromEnvironment } from "./environment.ts";
import type { Invalidator } from "./invalidator.ts";
import { TagHistory } from "./memory/history.ts";
import { Memo, type MemoOptions } from "./memory/memo.ts";
import { MemoryTier } from "./memory/tier.ts";
import {
  type CacheOptions,
  CONSOLE_LOG,
  DEFAULT_MEMORY_BYTES,
  DEFAULT_TUNING,
  type FamilyOptions,
  given,
  type Log,
} from "./options.ts";
import { DatabaseClock } from "./postgres/clock.ts";
import { connectDatabase, type Sql } from "./postgres/connect.ts";
import { watchForEdges } from "./postgres/edge-watch.ts";
import { maintainTriggers } from "./postgres/maintenance.ts";
import { Relay } from "./postgres/relay.ts";
import { definitionOf } from "./postgres/triggers.ts";
import { configuredEdges } from "./purge/edges.ts";
import { postgresQueue } from "./purge/postgres-queue.ts";
import { Purger } from "./purge/purger.ts";
import { redisQueue } from "./purge/redis-queue.ts";
import { Family } from "./read/family.ts";
import { FamilyIds } from "./read/family-ids.ts";
import { type Context, Reader, type ReaderOptions } from "./read/reader.ts";
import { renewInMemory, renewInRedis } from "./read/renewal.ts";
import { Budget } from "./redis/budget.ts";
import { connectRedis, type RedisClient, refuseClusterNode } from "./redis/connect.ts";
import { Feed } from "./redis/feed.ts";
import { RedisInvalidator } from "./redis/invalidator.ts";
import { Store } from "./redis/store.ts";
import { Tracker } from "./track/tracker.ts";
import { TRUST_MS, Trust } from "./trust.ts";
import type { Worker } from "./util/loop.ts";
import { atMost } from "./util/wait.ts";

export interface Status {
  /** Whether the client is connected. */
  redis: boolean;
  /** Whether cached values are being served. While it is false, every read is a load. */
  fresh: boolean;
  /** Whether it has stopped polling until the next read. It was fresh when it stopped, and counts as fresh with no lag. */
  idle: boolean;
  /** Time since the moment up to which every change is known to have been applied. */
  lagMs: number;
  /** How far this machine's clock is ahead of PostgreSQL's. */
  clockSkewMs: number;
  memoryBytes: number;
}

const DEFAULT_REDIS_BYTES = 256 * 2 ** 20;
const DEFAULT_IDLE_MS = 5000;
const DEFAULT_PAGE_LIFETIME = 90;
/** The first reads wait this long for the stores, so that a process which has just started or woken does not stampede. */
const START_MS = 450;

/** A read-through cache in memory and Redis that follows PostgreSQL and purges the edges. Make one in each process. */
export class Cache {
  readonly redis: RedisClient;
  /** Epoch milliseconds by the database's clock, or by this machine's if there is no database. */
  readonly now: () => number;
  readonly #options: CacheOptions;
  readonly #context: Context;
  readonly #trust = new Trust();
  readonly #familyIds = new FamilyIds();
  readonly #feed: Feed;
  readonly #invalidator: Invalidator;
  readonly #activity: Activity;
  readonly #workers: Worker[] = [];
  readonly #purger: Purger;
  readonly #pool: Sql | undefined;
  #closing: Promise<void> | undefined;
  /** What reads have to wait for. */
  #starting: Promise<unknown> | undefined;
  /** Rejects if Redis has turned out to be of a kind that this client cannot use. */
  #accepted: Promise<void> = Promise.resolve();

  /** Takes its stores and edges from the environment, unless the options name them. */
  constructor(options?: CacheOptions);
  /** Uses the given client, and reads nothing from the environment. */
  constructor(redis: RedisClient, options?: Omit<CacheOptions, "redis">);
  constructor(first: CacheOptions | RedisClient = {}, second: CacheOptions = {}) {
    const options =
      "sendCommand" in first ? { ...given(second), redis: first } : { ...optionsFromEnvironment(), ...given(first) };
    const { database, config, purge = {}, observer, namespace = "cache", log = CONSOLE_LOG } = options;
    if (!options.redis) throw new Error("The cache needs REDIS_URL");
    if (!namespace) throw new Error("The cache's namespace cannot be empty");
    if (config && !database && database !== null)
      throw new Error(
        'The cache has rules to follow, and DATABASE_URL is not set. To run on Redis alone, pass "database: null"',
      );
    // All that can refuse a setting comes before the first connection, so that a refusal leaves nothing running.
    const edges = configuredEdges(purge);
    const definition = config ? definitionOf(config) : "";
    const pool = database ? connectDatabase(database, { max: 2 }) : undefined;
    const redis = typeof options.redis === "string" ? connectRedis(options.redis) : options.redis;

    const clock = new DatabaseClock();
    const now = options.now ?? (pool ? clock.now : () => Date.now());
    const trust = this.#trust;
    const history = new TagHistory();
    const feed = new Feed(redis, namespace, history, trust);
    const limits = {
      allPagesTag: config?.allPagesTag ?? DEFAULT_ALL_PAGES_TAG,
      pageLifetime: purge.pageLifetime ?? DEFAULT_PAGE_LIFETIME,
    };
    const purger = new Purger(pool ? postgresQueue(pool) : redisQueue(redis, namespace), edges, limits, log);
    const activity = new Activity(log, options.idleMs ?? DEFAULT_IDLE_MS, () => trust.isFresh);
    const parts = { feed, trust, purger, activity, log };
    if (database && pool) {
      const follower = { namespace, definition, edges: purger.urls };
      const relay = new Relay({ ...parts, url: database, pool, clock, follower });
      this.#invalidator = relay;
      this.#workers.push(maintainTriggers({ pool, follower, config, relay, activity, log }));
      if (edges.length > 0) this.#workers.push(watchForEdges(pool, follower, feed, activity, log));
    } else this.#invalidator = new RedisInvalidator(parts);
    // A client learns by itself of a node that has moved a slot or died, but not of one that has frozen.
    if ("refreshSlotsCache" in redis)
      this.#workers.push(
        activity.loop(
          "Following the cluster",
          TRUST_MS,
          async () => redis.status === "ready" && redis.refreshSlotsCache(),
        ),
      );
    const starting = (): Promise<unknown> | undefined => this.#starting;
    // A value is good only while the rules that announce its tags are in force, so other rules have other values.
    const prefix = definition ? `${namespace}:${definition}` : namespace;
    const { redisBytes = DEFAULT_REDIS_BYTES } = options;
    const budget = Number.isFinite(redisBytes) ? new Budget(redis, namespace, redisBytes) : undefined;
    const isFresh = (): boolean => this.#context.isFresh();
    this.#context = {
      tracker: database
        ? new Tracker({ url: database, history, log, isFresh, settle: () => this.settle() })
        : undefined,
      store: new Store({
        redis,
        prefix,
        current: history,
        budget,
        now,
        log,
        onError: () => observer?.onError("redis"),
      }),
      memory: new MemoryTier(options.memoryBytes ?? DEFAULT_MEMORY_BYTES),
      history,
      isFresh() {
        activity.use();
        return trust.isFresh && options.trust?.isFresh !== false;
      },
      get starting() {
        activity.use();
        return starting();
      },
      observer,
      now,
      random: options.random ?? Math.random,
    };
    history.beforeForgetting = () => renewInMemory(this.#context);
    feed.beforeTrimming = () => void renewInRedis(this.#context);
    this.redis = redis;
    this.now = now;
    this.#options = options;
    this.#activity = activity;
    this.#feed = feed;
    this.#purger = purger;
    this.#pool = pool;
    this.#start(namespace, log);
    // A caller who ends its own client is done with the cache too.
    if (redis === options.redis) redis.once("end", () => this.close());
  }

  /** Reads wait a moment for the stores. If Redis is refused, then or when it first answers, they fail with the reason. */
  #start(namespace: string, log: Log): void {
    const holdReads = (until: Promise<unknown>): void => {
      const starting = atMost(until, START_MS).then(() => {
        if (this.#starting === starting) this.#starting = undefined;
      });
      this.#starting = starting;
      starting.catch(() => {});
    };
    holdReads(this.ready());
    this.#activity.onWake = () => holdReads(this.#invalidator.catchUp().catch(() => {}));
    const check = (): void => {
      this.#accepted = refuseClusterNode(this.redis, namespace);
      this.#accepted.catch((err) => {
        log.warn({ err }, "The cache has stopped");
        this.#starting = this.#accepted;
        return this.close();
      });
    };
    if (this.redis.status === "ready") check();
    else this.redis.once("ready", check);
    void this.#invalidator.started.then(() => this.#closing ?? this.#purger.start(this.#activity));
  }

  /** Resolves once the cache has tried its stores for the first time. It can be used before that. */
  async ready(): Promise<void> {
    await this.#invalidator.started;
    await this.#accepted;
  }

  /** Make each family once. It shares its values with the same family in other processes, and with no other. */
  family<Id, Value>(family: FamilyOptions<Id, Value>): Family<Id, Value> {
    return new Family(
      this.#context,
      { ...DEFAULT_TUNING, ...this.#options, ...given(family) },
      this.#familyIds.of(family),
    );
  }

  /** For what is made from several families' values and is cheaper to make again than to fetch, such as a page's ETag. */
  memo<Value>(options: MemoOptions): Memo<Value> {
    return new Memo(this.#context, options);
  }

  /** The read path without a loader, for a framework that reads and stores in separate calls. It is not a stable API. */
  reader(options: ReaderOptions): Reader {
    return new Reader(this.#context, options);
  }

  /**
   * Makes stale every value that has one of these keys or tags, and queues their purge. Call it after the change has
   * committed. It resolves once no process can serve the old values, and throws if it could not be recorded.
   */
  async invalidate(tags: readonly string[]): Promise<void> {
    if (!Array.isArray(tags) || tags.some((tag) => typeof tag !== "string"))
      throw new TypeError("invalidate takes an array of strings");
    if (tags.length > 0) await this.#invalidator.invalidate(tags);
  }

  invalidateAll(): Promise<void> {
    return this.invalidate([EVERYTHING]);
  }

  /** Runs a transaction with any driver, and resolves with its result once no process can serve what it replaced. */
  async write<T>(transaction: () => PromiseLike<T>): Promise<T> {
    const result = await transaction();
    await this.settle();
    return result;
  }

  /** Resolves once no process can serve a value that a commit before this call made stale. It takes a second at most. */
  settle(): Promise<void> {
    return this.#invalidator.settle();
  }

  /** Queues a purge of the edges, and leaves the cached values alone. */
  purge(tags: readonly string[]): Promise<void> {
    this.#activity.use();
    return this.#purger.purge(tags);
  }

  get status(): Status {
    const { idle } = this.#activity;
    return {
      redis: this.redis.status === "ready",
      fresh: (idle || this.#trust.isFresh) && this.#options.trust?.isFresh !== false,
      idle,
      lagMs: idle ? 0 : this.#trust.lagMs,
      clockSkewMs: Date.now() - this.now(),
      memoryBytes: this.#context.memory.bytes,
    };
  }

  /** Stops the background work, and closes the connections that the cache opened. */
  close(): Promise<void> {
    this.#closing ??= (async () => {
      this.#activity.stop();
      await Promise.all([this.#invalidator, this.#purger, ...this.#workers].map((part) => part.stop()));
      await Promise.all([this.#feed.close(), this.#pool?.end({ timeout: 1 }), this.#context.tracker?.close()]);
      if (this.redis !== this.#options.redis) this.redis.disconnect();
    })();
    return this.#closing;
  }
}
