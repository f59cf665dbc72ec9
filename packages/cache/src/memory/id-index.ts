import type { Entry } from "../read/entry.ts";
import { isCurrent } from "../read/fence.ts";
import type { TagHistory } from "./history.ts";

/** A slot must be renewed this often, which is what tells the memory tier that its entry is still being read. */
const RENEW_SECONDS = 60;
/** This many refresh windows before an expiry, the chance of an early refresh is about one in a billion. */
const QUIET_WINDOWS = 20;

/** All that a hit needs, in one small object. Its times are whole seconds, which V8 keeps in the object itself. */
export interface Slot {
  value: unknown;
  until: number;
  loadedAt: number;
  epoch: string;
  checkedAt: number;
  entry: Entry;
}

/** The bound keeps the array to about 8 MB. */
const isSmall = (id: unknown): id is number => typeof id === "number" && (id & 0xfffff) === id;

/** Seconds since this module was loaded, by the caller's clock. */
const START = Date.now();
export const toSeconds = (moment: number): number => Math.floor((moment - START) / 1000);

/**
 * A family's way from an id straight to its frozen value in the memory tier. Over a large catalogue, most of the time of
 * a hit goes on building the value's name and on following pointers, and this does neither.
 */
export class IdIndex<Id> {
  /** Small whole ids index an array, which takes fewer reads of main memory than a Map does. */
  readonly #numbered: (Slot | undefined)[] = [];
  readonly #others = new Map<Id, Slot>();

  constructor(
    private readonly history: TagHistory,
    private readonly earlyRefresh: number,
  ) {}

  get(id: Id, second: number): Slot | undefined {
    const slot = isSmall(id) ? this.#numbered[id] : this.#others.get(id);
    const { history } = this;
    if (!slot || slot.until <= second || slot.epoch !== history.epoch) return undefined;
    if (slot.checkedAt !== history.position && !isCurrent(history, slot.entry)) return undefined;
    slot.checkedAt = history.position;
    return slot;
  }

  /** Takes an entry that the memory tier has just given out. The slot goes when the tier drops the entry. */
  set(id: Id, entry: Entry, value: unknown, second: number): void {
    const { epoch, position } = this.history;
    const quietUntil = entry.expiresAt - entry.refreshWindow * QUIET_WINDOWS * this.earlyRefresh;
    const until = toSeconds(Math.min(quietUntil, START + (second + RENEW_SECONDS) * 1000));
    entry.unindex?.();
    entry.unindex = () => this.#put(id, undefined);
    this.#put(id, { value, until, loadedAt: toSeconds(entry.loadedAt), epoch, checkedAt: position, entry });
  }

  #put(id: Id, slot: Slot | undefined): void {
    if (isSmall(id)) this.#numbered[id] = slot;
    else if (slot) this.#others.set(id, slot);
    else this.#others.delete(id);
  }
}
