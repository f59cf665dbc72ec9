// Calls the `'use cache'` handler that Next.js has loaded, with nothing of Next.js between the loop and the handler.
import { setImmediate as nextTurn } from "node:timers/promises";
import type { CacheHandler } from "next/dist/server/lib/cache-handlers/types";

interface Job {
  tag: string;
  /** The entries are those from `first` on. */
  first: number;
  count: number;
  bytes: number;
  seconds: number;
}

const HANDLERS = Symbol.for("@next/cache-handlers-map");
const loaded = globalThis as unknown as {
  [HANDLERS]: Map<string, CacheHandler>;
  __incrementalCache: { revalidateTag(tags: string[]): Promise<void> };
};

const SOFT_TAGS = ["_N_T_/layout", "_N_T_/api/handler"];
const AT_ONCE = 100;
const DAY = 86_400;

/** Visits the entries a batch at a time. Between batches the event loop turns, as it does between requests. */
async function forEachKey({ tag, first, count }: Job, visit: (key: string) => Promise<unknown>): Promise<void> {
  for (let done = 0; done < count; done += AT_ONCE) {
    const length = Math.min(AT_ONCE, count - done);
    await Promise.all(Array.from({ length }, (_, n) => visit(`${tag}-${first + done + n}`)));
    await nextTurn();
  }
}

async function countHits(handler: CacheHandler, job: Job): Promise<number> {
  let hits = 0;
  await forEachKey(job, async (key) => {
    const entry = await handler.get(key, SOFT_TAGS);
    const chunk = await entry?.value.getReader().read();
    if (chunk?.value?.length === job.bytes) hits++;
  });
  return hits;
}

const ACTIONS: Record<string, (handler: CacheHandler, job: Job) => Promise<number>> = {
  async fill(handler, job) {
    await forEachKey(job, (key) => {
      const value = new ReadableStream<Uint8Array>({
        start(controller) {
          controller.enqueue(new Uint8Array(job.bytes).fill(120));
          controller.close();
        },
      });
      const timestamp = performance.timeOrigin + performance.now();
      const entry = { value, tags: [job.tag], stale: 300, revalidate: DAY, expire: DAY, timestamp };
      return handler.set(key, Promise.resolve(entry));
    });
    return job.count;
  },

  hits: countHits,

  /** Hits a second. */
  async read(handler, job) {
    const startedAt = performance.now();
    let hits = 0;
    while (performance.now() - startedAt < job.seconds * 1000) hits += await countHits(handler, job);
    return hits / ((performance.now() - startedAt) / 1000);
  },

  /** The milliseconds of the two calls that Next.js makes for `updateTag`. */
  async invalidate(handler, { tag }) {
    const startedAt = performance.now();
    await Promise.all([handler.updateTags([tag]), loaded.__incrementalCache.revalidateTag([tag])]);
    return performance.now() - startedAt;
  },
};

export async function POST(request: Request): Promise<Response> {
  const { action, ...job } = await request.json();
  return Response.json(await ACTIONS[action](loaded[HANDLERS].get("default") as CacheHandler, job));
}
