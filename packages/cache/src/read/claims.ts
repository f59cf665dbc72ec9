import { setTimeout as sleep } from "node:timers/promises";
import type { Stamp, TagHistory } from "../memory/history.ts";
import type { MemoryTier } from "../memory/tier.ts";
import type { Observer, Tuning } from "../options.ts";
import type { Claim, Fill, Lease, Store, Wanted } from "../redis/store.ts";
import { batchByTurn } from "../util/batch.ts";
import type { Entry } from "./entry.ts";

/** What the readers of one cache share. */
export interface Context {
  store: Store;
  memory: MemoryTier;
  history: TagHistory;
  /** Whether cached values may be believed now. */
  isFresh(): boolean;
  /** Pending until the cache has first connected, or has given up waiting for that. */
  starting: Promise<unknown> | undefined;
  observer: Observer | undefined;
  now(): number;
  random(): number;
}

/** The decisions that a reader makes while it follows a claim. */
interface Follower {
  /** Whether the value will do. */
  accepts(entry: Entry): boolean;
  /** Loads under the lease, or says whether to wait for its holder. */
  onLease(lease: Lease, granted: boolean): Promise<Entry> | "wait" | "stop";
  /** What to ask for next, given the latest value that would not do. */
  wanted(refused: Entry | undefined): Wanted;
}

/** Values and leases by name. It is the fence as a reader sees it, whether a `Family` or Next.js does the loading. */
export class Claims {
  /** Reads values, and takes the lease on each one that is missing, unless someone holds it. */
  readonly claim: (wanted: Wanted[]) => Promise<Claim[]>;
  readonly #fill: (fills: Fill[]) => Promise<unknown>;

  constructor(
    readonly context: Context,
    private readonly tuning: Pick<Tuning, "leaseMs" | "waitMs">,
  ) {
    this.claim = batchByTurn(async (wanted) =>
      context.isFresh() ? context.store.claim(wanted, tuning.leaseMs) : wanted.map(() => null),
    );
    this.#fill = batchByTurn((fills) => context.store.fill(fills).then(() => []));
  }

  /**
   * What to ask Redis for. A reader ignores invalidations that came after it started, or a tag that kept changing could
   * make it load again for ever.
   */
  wanted(name: string, tags: readonly string[], start: Stamp, goodAt = this.context.now(), time = 0): Wanted {
    return { name, position: Math.min(this.context.history.lastChange(tags, time), start.position), goodAt };
  }

  /** Whether a reader who began at `start` may be given a value with this stamp and these tags. */
  isGood(value: Stamp & { tags: readonly string[] }, start: Stamp, time = 0): boolean {
    return (
      this.context.history.isCurrent(value, time) || (value.epoch === start.epoch && value.position >= start.position)
    );
  }

  /** Follows a claim to a value that will do. Undefined means that the reader has to load for itself. */
  async follow(first: Claim, start: Stamp, follower: Follower): Promise<Entry | undefined> {
    const { history, now, random, observer } = this.context;
    const startedAt = now();
    // A value's tags are known only once it has been read. If one has been invalidated, the next claim asks for a value
    // that was loaded after that.
    let refused: Entry | undefined;
    for (let claim = first, pause = 4; claim; pause = Math.min(pause * 2, 64)) {
      const found = "entry" in claim ? claim.entry : await follower.onLease(claim.lease, claim.granted);
      if (found === "stop") break;
      if (found !== "wait" && follower.accepts(found)) return found;
      if (now() - startedAt >= this.tuning.waitMs) {
        observer?.onError("wait_timeout");
        break;
      }
      if (found === "wait") await sleep(pause * (0.5 + random()));
      else refused = found;
      if (history.epoch !== start.epoch) break;
      [claim = null] = await this.claim([follower.wanted(refused)]);
    }
    return undefined;
  }

  /** Gives the lease up. If there is an entry, and the lease was still the caller's, Redis stores it. */
  async release(name: string, lease: Lease, entry?: Entry): Promise<void> {
    await this.#fill([{ name, lease, entry }]);
  }
}
