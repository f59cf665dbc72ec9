import { setImmediate as nextTurn } from "node:timers/promises";
import { type Night, shopThroughNight, type Visits } from "../experiments/midnight/traffic";
import { openReaders, type Readers, type Setup, type WayName } from "../ways";
import { type App, openApp } from "./app";
import { setPrice } from "./database";
import type { Stores } from "./stores";
import { timed } from "./time";

/** One of several servers behind a load balancer. It runs in a process of its own, and shares only the stores. */
export class Server {
  #app!: App;
  readonly #ways = new Map<WayName, Readers>();

  async connect(env: Stores["env"]): Promise<void> {
    this.#app = await openApp(env);
  }

  async open(way: WayName, setup: Setup): Promise<void> {
    this.#ways.set(way, await openReaders(this.#app, way, setup));
  }

  async readPrice(way: WayName, id: number): Promise<number> {
    return (await this.#way(way).prices.read([id]))[0] as number;
  }

  async readListing(way: WayName, id: number): Promise<void> {
    await this.#way(way).listings.read([id]);
  }

  /** Changes a price, and clears whatever this process can reach. */
  async reprice(way: WayName, id: number, price: number): Promise<void> {
    await this.#app.shop.write((tx) => setPrice(tx, id, price));
    this.#way(way).prices.forget?.(id);
  }

  /** Resolves once Redis has answered every read begun so far, since it answers a connection in order. */
  async barrier(): Promise<void> {
    await nextTurn();
    await this.#app.redis.ping();
  }

  /** Milliseconds a read, over `reads` of one price in a row. */
  async timeReads(way: WayName, id: number, reads: number): Promise<number> {
    const { prices } = this.#way(way);
    const total = await timed(async () => {
      for (let done = 0; done < reads; done++) await prices.read([id]);
    });
    return total / reads;
  }

  shopThrough(night: Night): Promise<Map<WayName, Visits>> {
    return shopThroughNight(this.#ways, night);
  }

  #way(name: WayName): Readers {
    return this.#ways.get(name) as Readers;
  }
}
