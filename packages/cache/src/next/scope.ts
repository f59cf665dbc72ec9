import type { ServerResponse } from "node:http";
import type { Stamp } from "../memory/history.ts";
import type { Lease } from "../redis/store.ts";
import { responseByHandler, responseByHeaders } from "./responses.ts";

/** A `get` that has sent Next.js off to load, and whose `set` has yet to come. */
export interface OpenFill {
  lease: Lease | undefined;
  /** Says that the load is over, whether or not it gave a value. */
  end(): void;
}

const fillsByResponse = new WeakMap<ServerResponse, Map<string, OpenFill>>();

/**
 * One request, as its cache handler knows it. Whatever the request loads is stamped with the position at which it began,
 * because Next.js lets a cached function reuse what the request read earlier.
 */
export class RequestScope {
  /** Resolves when the request's first read of the cache may go on. */
  gathered: Promise<void> | undefined;
  #response: ServerResponse | undefined;
  #fills: Map<string, OpenFill> | undefined;

  constructor(
    readonly began: Stamp,
    /** Every value's name in Redis begins with it, so that builds share no values. */
    readonly buildId: string,
    private readonly headers: object,
  ) {}

  get response(): ServerResponse | undefined {
    this.#response ??= responseByHeaders(this.headers) ?? responseByHandler(this);
    return this.#response;
  }

  /** A request may have several handlers, and must not wait in one for a lease that it holds in another. */
  get fills(): Map<string, OpenFill> {
    if (!this.#fills) {
      const { response } = this;
      this.#fills = (response && fillsByResponse.get(response)) ?? new Map();
      if (response) fillsByResponse.set(response, this.#fills);
    }
    return this.#fills;
  }
}
