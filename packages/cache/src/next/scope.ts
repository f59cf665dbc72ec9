import type { ServerResponse } from "node:http";
import type { Stamp } from "../memory/history.ts";
import type { Fill } from "../read/reader.ts";
import { responseByHandler, responseByHeaders } from "./responses.ts";

/** For each `get` that has sent Next.js off to load, and whose `set` has yet to come: what hands over its fill. */
type Fills = Map<string, () => Fill>;

const fillsByResponse = new WeakMap<ServerResponse, Fills>();

/**
 * One request, as its cache handler knows it. Whatever the request loads is stamped with the position at which it began,
 * because Next.js lets a cached function reuse what the request read earlier.
 */
export class RequestScope {
  /** Resolves when the request's first read of the cache may go on. */
  firstRead: Promise<void> | undefined;
  #response: ServerResponse | undefined;
  #fills: Fills | undefined;

  constructor(
    readonly began: Stamp,
    private readonly headers: object,
  ) {}

  get response(): ServerResponse | undefined {
    this.#response ??= responseByHeaders(this.headers) ?? responseByHandler(this);
    return this.#response;
  }

  /** A request may have several handlers, and must not wait in one for a lease that it holds in another. */
  get fills(): Fills {
    if (!this.#fills) {
      const { response } = this;
      this.#fills = (response && fillsByResponse.get(response)) ?? new Map();
      if (response) fillsByResponse.set(response, this.#fills);
    }
    return this.#fills;
  }
}
