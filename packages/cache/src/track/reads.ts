// What the value that is being made has read so far. Next.js bundles `track` into the app, apart from the cache, so
// all that the two share is on `globalThis`.
import { AsyncLocalStorage } from "node:async_hooks";
import type { Stamp } from "../memory/history.ts";
import { isDerived, UNCACHEABLE, widen } from "./tags.ts";
import type { Tracker } from "./tracker.ts";

/** Past this many, a value depends on whole tables in place of further keys. */
const MAX_TAGS = 1000;

/** What a framework that caches values of its own tells `track`. */
export interface Framework {
  isBuilding: boolean;
  /** The value that is being made, given the innermost one that `collect` is making. */
  current(collected: Reads | undefined): Reads | undefined;
  /** Stands for the innermost value that the framework is making. */
  unit(): object | undefined;
  /** The tags of all that the current request has read. */
  requestTags(): Set<string> | undefined;
  /** Runs a driver's work as part of no value, because its connections and their promises serve them all. */
  detach<T>(work: () => T): T;
  /** Is told that the current request has committed a write. */
  onWrite(): void;
  /** Holds the current response back until `settled` resolves. False if there is none. */
  holdResponse(settled: Promise<unknown>): boolean;
}

interface Shared {
  /** Until a client is tracked, nothing is collected, because an `AsyncLocalStorage` in use slows every promise. */
  isUsed: boolean;
  storage: AsyncLocalStorage<Reads>;
  /** Those of the caches that are open in this process. */
  trackers: Set<Tracker>;
  framework?: Framework;
  /** How many values `collect` is making. */
  collecting: number;
  /** The value whose query's result is now being handed to those who await it. */
  lender?: Reads;
}

const KEY = Symbol.for("@cho-pho/cache/track");
const globals = globalThis as { [KEY]?: Shared };
globals[KEY] ??= {
  isUsed: false,
  storage: new AsyncLocalStorage(),
  trackers: new Set(),
  collecting: 0,
};
export const shared: Shared = globals[KEY];

export class Reads {
  readonly tags = new Set<string>();
  readonly unit = shared.framework?.unit();
  readonly #requestTags = shared.framework?.requestTags();
  /** A value that begins while a result is being handed out was not waiting for it. */
  readonly beganUnder = shared.lender;
  /** Where the feed was before its first query. */
  since: Stamp | undefined;

  constructor(
    /** With none, as in a build, a query makes the value uncacheable. */
    readonly tracker?: Tracker,
    /** Is told of each new tag. */
    private readonly onTag?: (tag: string) => void,
  ) {}

  add(tags: Iterable<string>): void {
    for (const given of tags) {
      const tag = this.tags.size < MAX_TAGS ? given : widen(given);
      if (this.tags.has(tag)) continue;
      this.tags.add(tag);
      this.#requestTags?.add(tag);
      this.onTag?.(tag);
    }
  }

  /** Takes on what another has read, which may have been before this value's own stamp. With no other, it is unknown. */
  borrow({ tags, since, tracker }: Reads = new Reads()): void {
    const isCurrent = since && tracker && tracker === this.tracker && tracker.isCurrent(since, [...tags]);
    this.add(isCurrent ? tags : [UNCACHEABLE]);
    if (since && since.position < (this.since?.position ?? Number.POSITIVE_INFINITY)) this.since = since;
  }
}

/** The cached value that the running code is making, if it is making one. */
export function currentReads(): Reads | undefined {
  const collected = shared.storage.getStore();
  return shared.framework ? shared.framework.current(collected) : collected;
}

/** Makes a value, and gives the tags of what it read through tracked clients and from other cached values. */
export async function collect<T>(tracker: Tracker | undefined, make: () => Promise<T>): Promise<[T, string[]]> {
  // A client that is first tracked in the middle of this load has run its queries unseen.
  if (!shared.isUsed) return [await make(), shared.isUsed ? [UNCACHEABLE] : []];
  const reads = new Reads(tracker);
  shared.collecting++;
  try {
    return [await shared.storage.run(reads, async () => make()), [...reads.tags]];
  } finally {
    shared.collecting--;
  }
}

/** Says that the value which is being made, if any, uses a cached one with these tags. */
export function inherit(tags: readonly string[]): void {
  if (shared.isUsed) currentReads()?.add(tags.filter(isDerived));
}
