import { Problem } from "@/lib/platform/http/problem";
import type { Totals } from "@/lib/platform/metrics";

export const LIMITS = {
  /** Renders of each kind that may wait. They take about 5 ms each, so a full queue is gone in under 2 s. */
  waiting: 256,
  /** Searches between their arrival and their render. */
  searches: 32,
  /** Private pages that render at once. They mostly wait for PostgreSQL, which a public page never does. */
  privateRenders: 32,
  waitMs: 10_000,
  /** While shoppers are being served, a public render is followed by a rest this many times as long. */
  restRatio: 2,
  restMs: 50,
  /** The longest that a public render waits for new connections to be taken in. */
  acceptingMs: 250,
} as const;

/** Made once, because a flood meets it thousands of times and a stack trace is costly. */
const BUSY = new Problem(503, "The shop is busy. Try again in a moment.");

/** The response that a render is for. */
interface Client {
  readonly destroyed: boolean;
}

interface Job {
  client: Client;
  queuedAt: number;
  run(): Promise<unknown>;
  refuse(problem: Problem): void;
}

/**
 * Renders share a thread with prices, carts and checkouts. So each pass of the event loop starts at most one private
 * render and one public one, public renders give way while a shopper is being served, and the excess gets a 503.
 */
export class RenderQueue {
  readonly #waiting = { private: [] as Job[], public: [] as Job[] };
  readonly #running = { private: 0, public: 0 };
  #searches = 0;
  #shoppers = 0;
  #restUntil = 0;
  #restTimer: NodeJS.Timeout | undefined;
  #scheduled = false;
  #hasAccepted = false;
  #acceptingSince: number | undefined;

  constructor(private readonly totals: Pick<Totals, "rendersShed" | "rendersAbandoned">) {}

  /** Runs `render` in its turn, unless the queue is full or the client has left by then. */
  run<Result>(kind: "private" | "public", client: Client, render: () => Promise<Result>): Promise<Result> {
    if (this.#waiting[kind].length >= LIMITS.waiting) return Promise.reject(this.#shed());
    return new Promise((resolve, refuse) => {
      const run = (): Promise<unknown> => render().then(resolve, refuse);
      this.#waiting[kind].push({ client, queuedAt: performance.now(), run, refuse });
      this.#schedule();
    });
  }

  /** Admits a search before its query runs, so that PostgreSQL does no work for a page that would then be shed. */
  search<Result>(serve: () => Promise<Result>): Promise<Result> {
    if (this.#searches >= LIMITS.searches) return Promise.reject(this.#shed());
    this.#searches++;
    return serve().finally(() => this.#searches--);
  }

  /** Makes public renders give way until `serving`, a shopper's own request, has ended. */
  favour(serving: Promise<void>): Promise<void> {
    this.#shoppers++;
    return serving.finally(() => {
      this.#shoppers--;
      this.#schedule();
    });
  }

  /**
   * Says that a connection has been accepted. Node.js takes only one in each pass of the event loop, so with a
   * render in every pass, a shopper whose connection came behind a flood's would wait for seconds.
   */
  noteConnection(): void {
    this.#hasAccepted = true;
  }

  /** Whether more connections may be waiting, and a public render should let another pass go by. */
  #yieldsToConnections(): boolean {
    const now = performance.now();
    this.#acceptingSince ??= now;
    const yields = this.#hasAccepted && now - this.#acceptingSince < LIMITS.acceptingMs;
    this.#hasAccepted = false;
    if (!yields) this.#acceptingSince = undefined;
    return yields;
  }

  #shed(): Problem {
    this.totals.rendersShed++;
    return BUSY;
  }

  readonly #schedule = (): void => {
    if (this.#scheduled || this.#waiting.private.length + this.#waiting.public.length === 0) return;
    this.#scheduled = true;
    setImmediate(() => {
      this.#scheduled = false;
      if (this.#running.private < LIMITS.privateRenders) this.#start("private");
      if (this.#running.public > 0) return;
      const rest = this.#shoppers > 0 ? this.#restUntil - performance.now() : 0;
      clearTimeout(this.#restTimer);
      if (rest > 0) this.#restTimer = setTimeout(this.#schedule, rest);
      else if (this.#yieldsToConnections()) this.#schedule();
      else this.#start("public");
    });
  };

  #start(kind: "private" | "public"): void {
    const startedAt = performance.now();
    const job = this.#next(this.#waiting[kind], startedAt);
    if (!job) return;
    this.#running[kind]++;
    void job.run().then(() => {
      this.#running[kind]--;
      const now = performance.now();
      if (kind === "public") this.#restUntil = now + Math.min((now - startedAt) * LIMITS.restRatio, LIMITS.restMs);
      this.#schedule();
    });
    this.#schedule();
  }

  #next(waiting: Job[], now: number): Job | undefined {
    for (let job = waiting.shift(); job; job = waiting.shift()) {
      if (job.client.destroyed) this.totals.rendersAbandoned++;
      else if (now - job.queuedAt > LIMITS.waitMs) this.totals.rendersShed++;
      else return job;
      job.refuse(BUSY);
    }
    return undefined;
  }
}
