import { setTimeout as sleep } from "node:timers/promises";
import { Pool } from "undici";
import { ROUTES } from "@/lib/routes";
import type { Exchange } from "./exchange";
import { Pipelines } from "./pipelines";
import { ANSWER_TIMEOUT, PROBE } from "./rules";

/** One origin: its connections, and whether it answers. */
export class Origin {
  readonly pool: Pool;
  readonly pipelines: Pipelines;
  /** The requests that it has not begun to answer. */
  readonly waiting = new Set<Exchange>();
  healthy = true;
  #heardAt = performance.now();

  constructor(url: string) {
    const timeout = ANSWER_TIMEOUT * 1000;
    const options = { connectTimeout: 2000, headersTimeout: timeout, bodyTimeout: timeout };
    this.pool = new Pool(url, options);
    this.pipelines = new Pipelines(url, options);
    void this.#watch();
  }

  async #watch(): Promise<void> {
    while (!this.pool.destroyed) {
      this.healthy = await this.#probe();
      if (this.healthy) this.#heardAt = performance.now();
      else for (const request of [...this.waiting]) request.reconsider(performance.now() - this.#heardAt);
      await sleep(PROBE.everyMs, undefined, { ref: false });
    }
  }

  async #probe(): Promise<boolean> {
    try {
      const signal = AbortSignal.timeout(PROBE.timeoutMs);
      const { statusCode, body } = await this.pool.request({ method: "GET", path: ROUTES.health.en, signal });
      await body.dump();
      return statusCode === 200;
    } catch {
      return false;
    }
  }
}

/** Round-robin over the origins that answer. */
export class Origins {
  readonly #all: Origin[];
  #turn = 0;

  constructor(urls: readonly string[]) {
    this.#all = urls.map((url) => new Origin(url));
  }

  get anyHealthy(): boolean {
    return this.#all.some((origin) => origin.healthy);
  }

  /**
   * Picks an origin that has not been tried. If none of those is healthy it still picks one, which may have come back
   * since its last check.
   */
  pick(tried: readonly Origin[] = []): Origin | undefined {
    const untried = this.#all.filter((origin) => !tried.includes(origin));
    const healthy = untried.filter((origin) => origin.healthy);
    const choice = healthy.length > 0 ? healthy : untried;
    return choice[this.#turn++ % choice.length];
  }

  async close(): Promise<void> {
    await Promise.all(this.#all.flatMap(({ pool, pipelines }) => [pool.destroy(), pipelines.destroy()]));
  }
}
