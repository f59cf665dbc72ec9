import { shapeOf } from "./groups";
import type { Site } from "./site";

/** Past this many, new URLs are counted and not remembered. */
const MAX_REMEMBERED = 200_000;
const MAX_URL_LENGTH = 2000;

/**
 * The URLs that wait to be audited. URLs of one shape, such as `/products/:id`, share a queue, and the queues take
 * turns, so that a large catalogue cannot crowd out the rest of a site.
 */
export class Frontier {
  /** `overLimit` is the number that still wait. */
  readonly skipped = { robots: 0, otherOrigins: 0, overLimit: 0 };
  readonly #seen = new Set<string>();
  readonly #queues = new Map<string, { urls: string[]; taken: number }>();

  constructor(private readonly site: Site) {}

  /** A URL that is `named` by the user is a shape of its own, and so does not wait behind its like. */
  add(url: string, named = false): void {
    if (this.#seen.has(url) || url.length > MAX_URL_LENGTH) return;
    const remembered = this.#seen.size < MAX_REMEMBERED;
    if (remembered) this.#seen.add(url);
    if (!this.site.owns(url)) this.skipped.otherOrigins++;
    else if (!this.site.allows(url)) this.skipped.robots++;
    else {
      this.skipped.overLimit++;
      if (!remembered) return;
      const shape = named ? url : shapeOf(url);
      const queue = this.#queues.get(shape) ?? { urls: [], taken: 0 };
      queue.urls.push(url);
      this.#queues.set(shape, queue);
    }
  }

  take(): string | undefined {
    let next: { urls: string[]; taken: number } | undefined;
    for (const queue of this.#queues.values())
      if (queue.taken < queue.urls.length && (!next || queue.taken < next.taken)) next = queue;
    if (next) this.skipped.overLimit--;
    return next?.urls[next.taken++];
  }
}
