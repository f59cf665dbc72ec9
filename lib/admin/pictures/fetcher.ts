import { loop, type Worker } from "@cho-pho/cache/util";
import type { Sql } from "@/db/client";
import { Problem } from "@/lib/platform/http/problem";
import { type Log, report } from "@/lib/platform/log";
import type { Stores } from "@/lib/platform/stores";
import { analyzeCatalog } from "../analyze";
import { download, REFUSED } from "./download";
import { deliverPicture } from "./queue";
import type { PictureFiles, ResizePicture } from "./resizer";
import { storePicture } from "./store";

export interface FetcherOptions extends Pick<Stores, "sql" | "write"> {
  log: Log;
  resizePicture: ResizePicture;
  /** The setting PICTURE_HOSTS. */
  hosts: readonly string[];
  timeoutMs?: number;
}

interface Claim {
  id: number;
  url: string;
  attempts: number;
}

const AT_ONCE = 4;
const POLL_MS = 1000;
const MAX_ATTEMPTS = 3;
/** Longer than a download and its wait for the resizer can take. After a crash, another origin then takes over. */
const LEASE = "3 minutes";

/** Leases sources that some place still waits for. It is one statement, so no transaction is open during a fetch. */
function claim(sql: Sql, count: number): Promise<Claim[]> {
  return sql<Claim[]>`
    UPDATE picture_sources SET due_at = now() + ${LEASE}::interval, attempts = attempts + 1
    WHERE id = ANY(ARRAY(
      SELECT id FROM picture_sources source
      WHERE due_at <= now() AND EXISTS (SELECT FROM wanted_pictures WHERE source_id = source.id)
      ORDER BY due_at, id LIMIT ${count} FOR NO KEY UPDATE SKIP LOCKED
    ))
    RETURNING id, url, attempts`;
}

/** Every origin runs this. A failure is written to its source, and touches no product. */
export function startPictureFetcher(options: FetcherOptions): Worker {
  const { sql, write, log, resizePicture, hosts, timeoutMs = 30_000 } = options;
  /** Each fetch under way, with what interrupts it. */
  const running = new Map<Promise<void>, AbortController>();
  let stopping = false;

  async function obtain({ url, attempts }: Claim, controller: AbortController): Promise<PictureFiles> {
    if (attempts > MAX_ATTEMPTS) throw new Error("The shop was interrupted while it fetched this picture.");
    const { signal } = controller;
    const tooSlow = new Error(`The download took more than ${timeoutMs / 1000} seconds.`);
    const timer = setTimeout(() => controller.abort(tooSlow), timeoutMs);
    const file = await download(url, { hosts, signal })
      .catch((error) => Promise.reject(signal.reason ?? error))
      .finally(() => clearTimeout(timer));
    return resizePicture(file);
  }

  async function recordFailure({ id, attempts }: Claim, error: Error & { code?: string }): Promise<void> {
    // Another origin may have taken over meanwhile.
    const isStillMine = sql`id = ${id} AND attempts = ${attempts} AND picture_id IS NULL`;
    const isFinal =
      attempts >= MAX_ATTEMPTS || error.code === REFUSED || (error instanceof Problem && error.status < 500);
    const outcome = stopping
      ? sql`due_at = now(), attempts = attempts - 1`
      : sql`due_at = now() + make_interval(mins => ${isFinal ? null : attempts}), error = ${error.message || String(error.code)}`;
    await sql`UPDATE picture_sources SET ${outcome} WHERE ${isStillMine}`;
  }

  async function fetchOne(source: Claim, controller: AbortController): Promise<void> {
    const files = await obtain(source, controller).catch((error) => recordFailure(source, error));
    if (!files) return;
    // The name gives each source a picture of its own, so that the export can tell where a picture came from.
    await write(async (tx) =>
      deliverPicture(tx, source.id, (await storePicture(tx, `fetched-${source.id}`, files)).id),
    );
    await analyzeCatalog(sql);
  }

  const worker = loop(log, "picture fetcher", POLL_MS, async () => {
    for (const source of await claim(sql, AT_ONCE - running.size)) {
      const controller = new AbortController();
      const fetching: Promise<void> = fetchOne(source, controller)
        .catch((error) => void report(log, error))
        .finally(() => {
          running.delete(fetching);
          worker.wake();
        });
      running.set(fetching, controller);
    }
  });

  return {
    wake: worker.wake,
    async stop() {
      stopping = true;
      await worker.stop();
      for (const controller of running.values()) controller.abort();
      await Promise.all(running.keys());
    },
  };
}
