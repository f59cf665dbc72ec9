/** How far a process may be behind the database before it stops believing its cached values. */
export const TRUST_MS = 1000;

/**
 * Records the moment up to which this process has applied every change. Any fault that stops invalidations from
 * arriving also stops the confirmations, so a second later the process no longer serves cached values.
 */
export class Trust {
  #freshAsOf = Number.NEGATIVE_INFINITY;

  /** `clock` must be monotonic. */
  constructor(readonly clock: () => number = () => performance.now()) {}

  /** Says that every change committed before `moment`, a reading of `clock`, has been invalidated. */
  confirm(moment: number): void {
    this.#freshAsOf = Math.max(this.#freshAsOf, moment);
  }

  /** Ends the trust until the next confirmation. */
  revoke(): void {
    this.#freshAsOf = Math.min(this.#freshAsOf, this.clock() - TRUST_MS);
  }

  get lagMs(): number {
    return this.clock() - this.#freshAsOf;
  }

  get isFresh(): boolean {
    return this.lagMs < TRUST_MS;
  }
}
