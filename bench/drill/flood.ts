import { setMaxListeners } from "node:events";
import { finished } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { type Dispatcher, Pool } from "undici";
import { HANG_MS } from "./history";

/** The clients that make a load. They read each answer and keep only its status, so as to leave the CPU to the shop. */
export class Flood {
  /** How many requests got each status. The rest were `cut` by the shop, or had `left` when the load ended. */
  readonly answers: Record<string, number> = {};
  readonly #pool: Pool;
  readonly #leaving = new AbortController();
  readonly signal = this.#leaving.signal;

  constructor(url: string) {
    this.#pool = new Pool(url, { headersTimeout: HANG_MS, bodyTimeout: HANG_MS });
    setMaxListeners(0, this.signal);
  }

  async count(answer: Promise<{ status: number }>): Promise<void> {
    const outcome = await answer.then(
      ({ status }) => status,
      () => (this.signal.aborted ? "left" : "cut"),
    );
    this.answers[outcome] = (this.answers[outcome] ?? 0) + 1;
  }

  send(path: string, init?: Partial<Dispatcher.RequestOptions>): Promise<void> {
    const answer = this.#pool.request({ method: "GET", headers: { accept: "text/html,*/*" }, ...init, path });
    return this.count(
      answer.then(({ statusCode, body }) => finished(body.resume()).then(() => ({ status: statusCode }))),
    );
  }

  /** Sends at a steady rate, however slow the answers are. */
  async atRate(perSecond: number, forMs: number, pathOf: (n: number) => string): Promise<void> {
    const startedAt = performance.now();
    for (let sent = 0, elapsed = 0; elapsed < forMs; elapsed = performance.now() - startedAt) {
      while (sent < (elapsed * perSecond) / 1000) void this.send(pathOf(sent++));
      await sleep(5);
    }
  }

  /** Each client begins its next step when the last has ended. One client finishes its last step; a crowd does not. */
  async inLoops(clients: number, forMs: number, step: () => Promise<unknown>): Promise<void> {
    const endsAt = performance.now() + forMs;
    const loops = Array.from({ length: clients }, async () => {
      while (performance.now() < endsAt && !this.signal.aborted) await step();
    });
    await Promise.race([Promise.all(loops), ...(clients > 1 ? [sleep(forMs)] : [])]);
  }

  /** Whoever is still waiting hangs up. */
  leave(): Promise<void> {
    this.#leaving.abort();
    return this.#pool.destroy();
  }
}
