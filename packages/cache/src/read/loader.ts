/** The queue of loads was full, so the caller was refused. It may ask again shortly. */
export class Overloaded extends Error {
  readonly code = "CACHE_OVERLOADED";
}

export class LoadTimeout extends Error {
  readonly code = "CACHE_LOAD_TIMEOUT";
}

export interface Limits {
  /** Loads that run at once. */
  concurrency: number;
  /** Loads that may wait for their turn. Callers beyond them are shed. */
  queueLength: number;
  /** Ids in one load. */
  batchSize: number;
  /** How long a caller waits for its load, queue included. */
  loadTimeoutMs: number;
}

interface Batch<Id, Value> {
  members: Map<string, Id>;
  result: Promise<Map<Id, Value>>;
  start(): Promise<unknown>;
}

/**
 * Runs a few loads at a time, each for many ids. Callers share only a load that has not started, because a running one
 * may have read its rows before the caller asked.
 */
export class Loader<Id, Value> {
  #running = 0;
  #queue: Batch<Id, Value>[] = [];

  constructor(
    private readonly fetch: (ids: Id[]) => Promise<Map<Id, Value>>,
    private readonly limits: Limits,
  ) {}

  /** Calls with the same `name` load their id once. The name is needed because an id may be an object. */
  async load(name: string, id: Id): Promise<Value | null> {
    const batch = this.#queue.find(({ members }) => members.has(name)) ?? this.#batchWithRoom();
    const member = batch.members.get(name) ?? id;
    batch.members.set(name, member);
    return (await batch.result).get(member) ?? null;
  }

  #batchWithRoom(): Batch<Id, Value> {
    const last = this.#queue.at(-1);
    if (last && last.members.size < this.limits.batchSize) return last;
    if (this.#queue.length >= this.limits.queueLength) throw new Overloaded("Too many loads are waiting");

    const members = new Map<string, Id>();
    let start!: Batch<Id, Value>["start"];
    const result = new Promise<Map<Id, Value>>((resolve, reject) => {
      const timer = setTimeout(() => {
        this.#queue = this.#queue.filter((batch) => batch.members !== members);
        reject(new LoadTimeout("The load did not finish in time"));
      }, this.limits.loadTimeoutMs);
      start = () =>
        this.fetch([...members.values()])
          .then(resolve, reject)
          .finally(() => clearTimeout(timer));
    });
    const batch = { members, result, start };
    this.#queue.push(batch);
    setImmediate(() => this.#startNext());
    return batch;
  }

  /** A load keeps its place until it really ends, even after its callers have given up. */
  #startNext(): void {
    const batch = this.#running < this.limits.concurrency && this.#queue.shift();
    if (!batch) return;
    this.#running++;
    void batch.start().then(() => {
      this.#running--;
      this.#startNext();
    });
  }
}
