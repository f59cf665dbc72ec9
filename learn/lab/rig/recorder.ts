import { formatMoney } from "@/lib/pricing/money";
import type { Span, Timeline } from "../model/result";
import { OLD_PRICE } from "./database";
import { sum } from "./numbers";

const DATABASE = "PostgreSQL";

/** Turns sightings of one price in several places into a timeline. */
export class Recorder {
  readonly #startedAt = performance.now();
  readonly #lanes = new Map<string, Span[]>();
  readonly #seen = new Map<string, { price: number | null; stale: boolean }>();
  readonly #events: Timeline["events"] = [];
  #truth = OLD_PRICE;

  constructor() {
    this.saw(DATABASE, OLD_PRICE);
  }

  get nowMs(): number {
    return Math.round(performance.now() - this.#startedAt);
  }

  event(text: string): void {
    this.#events.push({ atMs: this.nowMs, text });
  }

  /** From now on, any other price is stale. */
  committed(price: number): void {
    this.#truth = price;
    this.saw(DATABASE, price);
  }

  /** A lane is taken to hold what was last seen in it, or nothing for null. Says whether the price is stale. */
  saw(lane: string, price: number | null): boolean {
    const spans = this.#lanes.get(lane) ?? [];
    const [before, last, atMs] = [this.#seen.get(lane), spans.at(-1), this.nowMs];
    const stale = price !== null && price !== this.#truth;
    if (last && before?.price) last.toMs = atMs;
    if (price !== null && (price !== before?.price || stale !== before.stale)) {
      spans.push({ fromMs: atMs, toMs: atMs, label: formatMoney(price, "en"), stale });
    }
    this.#lanes.set(lane, spans);
    this.#seen.set(lane, { price, stale });
    return stale;
  }

  timeline(title: string): Timeline {
    this.saw(DATABASE, this.#truth);
    const lanes = [...this.#lanes].map(([name, spans]) => ({ name, spans }));
    return { kind: "timeline", title, durationMs: this.nowMs, lanes, events: this.#events };
  }

  /** For how long a lane held a stale price, summed over the lanes. */
  get staleMs(): number {
    return sum([...this.#lanes.values()].flat().map(({ fromMs, toMs, stale }) => (stale ? toMs - fromMs : 0)));
  }
}
