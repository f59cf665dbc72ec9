import { formatMoney } from "@/lib/pricing/money";
import { setPrice } from "../../rig/database";
import type { Lab } from "../../rig/lab";
import { Recorder } from "../../rig/recorder";
import { pause, until } from "../../rig/time";
import { WAYS } from "../../ways";
import { labelledKey, priceSource, type Reader, type Source } from "../../ways/sources";

/** Steps are slowed down to this share of the TTL, so that a race of microseconds can be seen. */
export const STEPS_PER_TTL = 12;

/** One product, its cache, and the moves of a race. Each move is real, and ends before the next begins. */
export class Scene {
  readonly recorder = new Recorder();
  readonly #source: Source<number>;
  readonly #reader: Reader<number>;
  /** Runs once, between the next load and its fill. */
  #stall: (() => Promise<void>) | undefined;

  constructor(
    private readonly lab: Lab,
    private readonly way: "plain" | "shop",
    private readonly id: number,
    ttlMs: number,
    label: string,
  ) {
    this.#source = priceSource(lab.sql, label, ttlMs);
    const load = async (ids: number[]): Promise<Map<number, number>> => {
      const values = await this.#source.load(ids);
      await this.#stall?.();
      return values;
    };
    this.#reader = WAYS[way](lab, { ...this.#source, load });
  }

  /** Makes a move, looks at Redis, and lets some steps of time pass. */
  async step<T>(text: string, move: () => Promise<T>, steps = 1): Promise<T> {
    this.recorder.event(text);
    const result = await move();
    await this.#look();
    await this.rest(steps);
    return result;
  }

  rest(steps: number): Promise<void> {
    return pause((steps * this.#source.ttlMs) / STEPS_PER_TTL);
  }

  /** Waits for any old price to leave Redis, reads as the next shopper would, and looks on until it is `ms` old. */
  async finish(ms = 0): Promise<void> {
    const wasStale = await this.#look();
    await until(async () => !(await this.#look()), 20);
    const [price] = await this.read();
    this.recorder.event(`${wasStale ? "The key expires; a" : "A"} reader gets ${formatMoney(price as number, "en")}`);
    await until(() => this.#look().then(() => this.recorder.nowMs >= ms), 20);
  }

  read = (): Promise<(number | null)[]> => this.#reader.read([this.id]);

  /** Misses, loads, and stalls before storing. The result lets it go on. */
  readSlowly = (): Promise<() => Promise<unknown>> =>
    new Promise((loaded, failed) => {
      this.#stall = () =>
        new Promise((goOn) => {
          this.#stall = undefined;
          loaded(() => {
            goOn();
            return reading;
          });
        });
      const reading = this.read().catch(failed);
    });

  async commit(price: number): Promise<void> {
    if (this.way === "shop") await this.lab.shop.write((tx) => setPrice(tx, this.id, price));
    else await setPrice(this.lab.sql, this.id, price);
    this.recorder.committed(price);
  }

  delete = (): Promise<unknown> => this.lab.redis.del(labelledKey(this.#source, this.id));

  overwrite(price: number): Promise<unknown> {
    return this.lab.redis.set(labelledKey(this.#source, this.id), price, "PX", this.#source.ttlMs);
  }

  /** Notes what the cache would serve, without filling it, and says whether that is stale. */
  async #look(): Promise<boolean> {
    if (this.way === "plain") {
      const text = await this.lab.redis.get(labelledKey(this.#source, this.id));
      return this.recorder.saw("Redis", text === null ? null : Number(text));
    }
    const held = await this.#reader.peek?.([this.id]);
    return this.recorder.saw("Cache", held?.[0] ?? null);
  }
}
