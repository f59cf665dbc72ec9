interface Waiter {
  lock: string;
  start(): void;
}

/**
 * Where transactions wait for a lock without holding a connection. One waiter for each lock runs at a time, and at most
 * `limit` in all.
 */
export class LockQueue {
  readonly #running = new Set<string>();
  readonly #waiters = new Set<Waiter>();

  constructor(private readonly limit: number) {}

  async run<T>(lock: string, task: () => Promise<T>): Promise<T> {
    await new Promise<void>((start) => {
      this.#waiters.add({ lock, start });
      this.#startNext();
    });
    try {
      return await task();
    } finally {
      this.#running.delete(lock);
      this.#startNext();
    }
  }

  #startNext(): void {
    if (this.#running.size >= this.limit) return;
    for (const waiter of this.#waiters) {
      if (this.#running.has(waiter.lock)) continue;
      this.#waiters.delete(waiter);
      this.#running.add(waiter.lock);
      waiter.start();
      return;
    }
  }
}
