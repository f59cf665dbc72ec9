import { Problem } from "@/lib/platform/http/problem";
import type { Stores } from "@/lib/platform/stores";
import { backoff, lease, type Queue, STOPPED } from "@/lib/platform/worker";
import { analyzeCatalog } from "../analyze";
import { download, REFUSED } from "./download";
import { deliverPicture } from "./queue";
import type { PictureFiles, ResizePicture } from "./resizer";
import { storePicture } from "./store";

export interface FetcherOptions extends Pick<Stores, "sql" | "write"> {
  resizePicture: ResizePicture;
  /** The setting PICTURE_HOSTS. */
  hosts: readonly string[];
  timeoutMs?: number;
}

interface Source {
  id: number;
  url: string;
  attempts: number;
}

const MAX_ATTEMPTS = 3;

/** Fetches the sources that some place still waits for. A failure is written to its source, and touches no product. */
export function pictureQueue({ sql, write, resizePicture, hosts, timeoutMs = 30_000 }: FetcherOptions): Queue<Source> {
  async function obtain({ url, attempts }: Source, signal: AbortSignal): Promise<PictureFiles> {
    if (attempts > MAX_ATTEMPTS) throw new Error("The shop was interrupted while it fetched this picture.");
    const file = await download(url, { hosts, signal }).catch((error) => {
      throw signal.aborted ? new Error(`The download took more than ${timeoutMs / 1000} seconds.`) : error;
    });
    return resizePicture(file);
  }

  async function recordFailure({ id, attempts }: Source, signal: AbortSignal, error: Error & { code?: string }) {
    const isFinal =
      attempts >= MAX_ATTEMPTS || error.code === REFUSED || (error instanceof Problem && error.status < 500);
    const dueAt = isFinal ? null : backoff(sql, attempts - 1, 60, 120);
    const outcome =
      signal.reason === STOPPED
        ? sql`due_at = now(), attempts = attempts - 1`
        : sql`due_at = ${dueAt}, error = ${error.message || String(error.code)}`;
    // Another origin may have taken over meanwhile.
    await sql`UPDATE picture_sources SET ${outcome} WHERE id = ${id} AND attempts = ${attempts} AND picture_id IS NULL`;
  }

  return {
    name: "picture fetcher",
    pollMs: 1000,
    concurrency: 4,
    timeoutMs,
    claim: (count) =>
      lease<Source>(sql, count, {
        table: "picture_sources",
        dueAt: "due_at",
        where: sql`EXISTS (SELECT FROM wanted_pictures WHERE source_id = job.id)`,
        // Longer than a download and its wait for the resizer can take.
        until: sql`now() + interval '3 minutes'`,
        set: sql`attempts = attempts + 1`,
      }),
    async process(source, signal) {
      const files = await obtain(source, signal).catch((error) => recordFailure(source, signal, error));
      if (!files) return;
      // The name gives each source a picture of its own, so that the export can tell where a picture came from.
      await write(async (tx) =>
        deliverPicture(tx, source.id, (await storePicture(tx, `fetched-${source.id}`, files)).id),
      );
      await analyzeCatalog(sql);
    },
  };
}
