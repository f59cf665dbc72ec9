import type { Log } from "./options.ts";
import { TRUST_MS } from "./trust.ts";
import { loop, type Worker } from "./util/loop.ts";

/** The idle time is counted in this many steps. */
const TICKS = 5;

/**
 * Whether anything is using the cache. An idle process rests its loops, so it sends the stores nothing. Its trust then
 * runs out like a frozen process's, which is why it can serve nothing stale when it wakes.
 */
export class Activity {
  idle = false;
  onIdle = (): void => {};
  onWake = (): void => {};
  /** Whether this process has to go on while it is idle, so that the edges are purged. */
  #watching = false;
  #used = true;
  readonly #workers: Worker[] = [];
  readonly #timer: NodeJS.Timeout | undefined;

  /** A process that is not `healthy` stays awake, so that it recovers, and its status is true. */
  constructor(
    private readonly log: Log,
    idleMs: number,
    healthy: () => boolean,
  ) {
    let quietTicks = 0;
    const tick = (): void => {
      quietTicks = this.#used ? 0 : quietTicks + 1;
      this.#used = false;
      if (this.idle || quietTicks < TICKS || !healthy()) return;
      this.idle = true;
      this.onIdle();
    };
    if (idleMs / TICKS < 2 ** 31) this.#timer = setInterval(tick, idleMs / TICKS).unref();
  }

  /** Every read calls this, so it reads no clock. */
  use(): void {
    this.#used = true;
    if (!this.idle) return;
    this.idle = false;
    this.onWake();
    this.#wakeWorkers();
  }

  get resting(): boolean {
    return this.idle && !this.#watching;
  }

  watch(watching: boolean): void {
    const wasResting = this.resting;
    this.#watching = watching;
    if (wasResting && watching) this.#wakeWorkers();
  }

  /**
   * A loop that rests with the process, unless it is `busy`. It logs only a failure that outlasts the trust, because a
   * busy start or a dropped connection causes shorter ones.
   */
  loop(name: string, everyMs: number, step: () => Promise<unknown>, busy = (): boolean => false): Worker {
    const worker = loop(this.log, name, everyMs, step, { graceMs: TRUST_MS, rests: () => this.resting && !busy() });
    this.#workers.push(worker);
    return worker;
  }

  stop(): void {
    clearInterval(this.#timer);
    this.idle = false;
  }

  #wakeWorkers(): void {
    for (const worker of this.#workers) worker.wake();
  }
}
