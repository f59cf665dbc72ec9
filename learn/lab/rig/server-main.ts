/** The process that `startRemote` forks. It ends when its parent does, and so closes nothing. */
import { setImmediate as nextTurn } from "node:timers/promises";
import { type Night, shopThroughNight, type Visits } from "../experiments/midnight/traffic";
import { type Readers, WAYS, type WayName } from "../ways";
import { listingSource, priceSource } from "../ways/sources";
import { type App, openApp } from "./app";
import { setPrice } from "./database";
import { percentile } from "./numbers";
import type { Call, Reply } from "./remote";
import type { Stores } from "./stores";
import { lateness, timed, until } from "./time";

const BATCH = 50;

/** One of several servers behind a load balancer. It runs in a process of its own, and shares only the stores. */
export class Server {
  #app!: App;
  readonly #ways = {} as Record<WayName, Readers>;

  async connect(env: Stores["env"]): Promise<void> {
    this.#app = await openApp(env, () => {});
  }

  /** A way gets a pool of its own, so that its stampede delays no other way. `loadMs` is that of a listing. */
  async open(way: WayName, setup: { ttlMs: number; loadMs: number; connections: number }): Promise<void> {
    const sql = await this.#app.pool(setup.connections);
    this.#ways[way] = {
      prices: WAYS[way](this.#app, priceSource(sql, way, setup.ttlMs)),
      listings: WAYS[way](this.#app, listingSource(sql, way, setup.ttlMs, setup.loadMs)),
    };
  }

  async readPrice(way: WayName, id: number): Promise<number> {
    return (await this.#ways[way].prices.read([id]))[0] as number;
  }

  async readListing(way: WayName, id: number): Promise<void> {
    await this.#ways[way].listings.read([id]);
  }

  /** Changes a price, and clears whatever this process can reach. */
  async reprice(way: WayName, id: number, price: number): Promise<void> {
    await this.#app.shop.write((tx) => setPrice(tx, id, price));
    this.#ways[way].prices.forget?.(id);
  }

  /** Resolves once Redis has answered every read begun so far, since it answers a connection in order. */
  async barrier(): Promise<void> {
    await nextTurn();
    await this.#app.redis.ping();
  }

  /** Milliseconds a read, over `reads` of one price in a row. It is the median of batches, which one stall cannot move. */
  async timeReads(way: WayName, id: number, reads: number): Promise<number> {
    const { prices } = this.#ways[way];
    await until(() => this.#app.shop.cache.status.fresh);
    const times: number[] = [];
    for (let left = reads; left > 0; left -= BATCH) {
      const size = Math.min(left, BATCH);
      const total = await timed(async () => {
        for (let done = 0; done < size; done++) await prices.read([id]);
      });
      times.push(total / size);
    }
    return percentile(times, 0.5);
  }

  shopThrough(night: Night): Promise<Record<WayName, Visits>> {
    return shopThroughNight(this.#ways, night);
  }
}

const server = new Server();

process.on("disconnect", () => process.exit());
process.on("message", async ({ id, method, args }: Call) => {
  const reply: Reply = { id };
  try {
    reply.value = await Reflect.apply(server[method], server, args);
  } catch (error) {
    reply.error = (error as Error).message;
  }
  process.send?.({ ...reply, lateMs: lateness.worstMs });
});
