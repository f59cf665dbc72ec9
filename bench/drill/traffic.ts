import { randomInt } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { HANG_MS, type History, type Request } from "./history";

/** Products 1 to PAGES have their pages read and are bought. The rest, up to PRODUCTS, are repriced. */
export const PAGES = 10;
export const PRODUCTS = 12_000;

/** Clients that repeat their steps until stopped, and record what they see. */
export class Traffic {
  readonly history: History = { requests: [], writes: new Map(), orders: [] };
  /** The product that will be written next. */
  nextId = PAGES + 1;
  #running = true;
  #clients: Promise<void>[] = [];
  #paused: Promise<void> | undefined;

  /** Records one request. It gives undefined if the request failed. */
  async record<T>(kind: Request["kind"], send: (signal: AbortSignal) => Promise<T>): Promise<T | undefined> {
    const startedAt = performance.now();
    const result = await send(AbortSignal.timeout(HANG_MS)).catch(() => undefined);
    const prices = kind.endsWith("price") ? (result as Request["prices"]) : undefined;
    this.history.requests.push({ kind, startedAt, endedAt: performance.now(), ok: result !== undefined, prices });
    return result;
  }

  /** Repeats a request about an order until it succeeds. */
  async insist<T>(send: (signal: AbortSignal) => Promise<T>): Promise<T> {
    for (let tries = 0; tries < 600; tries++) {
      const result = await this.record("checkout", send);
      if (result !== undefined) return result;
      await sleep(100);
    }
    throw new Error("A request about an order was never carried out");
  }

  repeat(pauseMs: number, step: () => Promise<unknown>, reachesOrigins = true): void {
    const client = async (): Promise<void> => {
      while (this.#running) {
        if (reachesOrigins) await this.#paused;
        await step().then(() => sleep(pauseMs));
      }
    };
    this.#clients.push(client());
  }

  /** Holds back every client but the one that writes by plain SQL. */
  pauseRequests(ms: number): Promise<void> {
    this.#paused = sleep(ms);
    return this.#paused;
  }

  /** Reads the products just written, those about to be (so that they are cached), and some written long ago. */
  addReader(
    read: (ids: number[], signal: AbortSignal) => Promise<Request["prices"]>,
    kind: Request["kind"] = "price",
  ): void {
    this.repeat(20, () => {
      const near = Array.from({ length: 16 }, (_, n) => this.nextId - 8 + n).filter((id) => id > PAGES);
      const far = Array.from({ length: 8 }, () => PAGES + randomInt(1, this.nextId + 200));
      return this.record(kind, (signal) => read([...near, ...far], signal));
    });
  }

  /** `write` resolves when its caller would believe the write done. A failed one may or may not have happened. */
  addWriter(by: "app" | "sql", write: (id: number, signal: AbortSignal) => Promise<unknown>): void {
    this.repeat(
      50,
      async () => {
        if (this.nextId > PRODUCTS) return;
        const id = this.nextId++;
        await this.record("write", async (signal) => {
          await write(id, signal);
          return this.history.writes.set(id, { by, doneAt: performance.now() });
        });
      },
      by === "app",
    );
  }

  async stop(): Promise<void> {
    this.#running = false;
    await Promise.all(this.#clients);
  }
}
