import type { ServerResponse } from "node:http";
import type { Observer } from "../options.ts";
import type { Sql } from "../postgres/connect.ts";
import { TRUST_MS } from "../trust.ts";
import { atMost } from "../util/wait.ts";
import { unshare } from "./edge-headers.ts";
import { reportAsStale } from "./internals/requests.ts";

const MARK = "cho-pho; hit; detail=unconfirmed";
/** How long one answer to "is it down?" stands. */
const RECHECK_MS = 250;

/**
 * While PostgreSQL is down, the last known values are served, marked and unshareable. Trust also ends when Redis or
 * a trigger is missing, and then a load is the right answer, so this asks the database itself.
 */
export class Outage {
  #isDown: Promise<boolean> = Promise.resolve(false);
  #checkedAt = Number.NEGATIVE_INFINITY;
  #markedAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly sql: Sql | undefined,
    private readonly observer: Observer,
  ) {}

  isDown(): Promise<boolean> {
    const sinceCheck = performance.now() - this.#checkedAt;
    if (!this.sql || sinceCheck < RECHECK_MS) return this.#isDown;
    this.#checkedAt = Number.POSITIVE_INFINITY;
    const check = atMost(this.sql`SELECT`, TRUST_MS)
      .then((answer) => !answer)
      .catch(() => true)
      .finally(() => {
        this.#isDown = check;
        this.#checkedAt = performance.now();
      });
    // In the midst of an outage, the last answer stands meanwhile, so that a frozen database does not hold up each read.
    if (sinceCheck > 5 * TRUST_MS) this.#isDown = check;
    else this.#isDown = this.#isDown.then((wasDown) => wasDown || check);
    return this.#isDown;
  }

  /** Says that an unconfirmed value is about to be served. It returns false if the response can no longer say so. */
  mark(response: ServerResponse | undefined): boolean {
    if (!response || (response.headersSent && response.getHeader("cache-status") !== MARK)) return false;
    this.#markedAt = performance.now();
    this.observer.onError("unconfirmed");
    return true;
  }

  /** Requests join each other's reads unseen, so all that were open around an unconfirmed read are marked. */
  finish(response: ServerResponse, startedAt: number): void {
    if (this.#markedAt < startedAt - RECHECK_MS) return;
    response.setHeader("Cache-Status", MARK);
    reportAsStale(response);
    unshare(response);
  }
}
