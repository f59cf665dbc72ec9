/** PostgreSQL's time, read without a round trip. It runs on the monotonic clock, and each poll corrects it. */
export class DatabaseClock {
  #offset = Date.now() - performance.now();

  readonly now = (): number => Math.floor(performance.now() + this.#offset);

  /** How far this machine's clock is ahead of PostgreSQL's. */
  get skewMs(): number {
    return Date.now() - this.now();
  }

  /**
   * PostgreSQL read `time` at some moment between `askedAt` and now, which bounds the offset on both sides. The offset
   * moves only as far as those bounds demand, so a slow reply does not disturb it.
   */
  observe(time: number, askedAt: number): void {
    this.#offset = Math.min(Math.max(this.#offset, time - performance.now()), time - askedAt);
  }
}
