import type { ChildProcess, ForkOptions } from "node:child_process";
import { on } from "node:events";
import type { ImportOptions, PreparedImport } from "@/lib/import/types";
import { OnDemandChild } from "@/lib/platform/child-program";
import { readBytes, readChunks } from "@/lib/platform/http/api";
import { Problem } from "@/lib/platform/http/problem";
import { slices } from "@/lib/platform/slices";
import type { Entry } from "@/lib/price-jobs/files/read";
import type { JobRequest } from "@/lib/price-jobs/request";
import type { FileOptions, JobReader, PriceFile } from "@/lib/price-jobs/upload";
import { MAX_CATALOG_BYTES, MAX_FILE_BYTES } from "@/lib/spreadsheets/limits";
import type { Remark, Remarks } from "@/lib/spreadsheets/report";

/** Parses an admin's upload in a child process, so that no upload can stall prices or take the origin's memory. */
export interface UploadReader extends JobReader {
  /** Streams a catalogue to the child, which also plans its import. The origin holds none of it. */
  catalog(request: Request, options: ImportOptions): Promise<PreparedImport>;
}

export type Task =
  { kind: "json" } | ({ kind: "file" } & FileOptions) | ({ kind: "catalog"; contentType: string } & ImportOptions);
/** The body goes in chunks, and then the task. Rows come back in slices, so no message holds up the origin. */
export type Question = Uint8Array | Task;
export interface Answer {
  entries?: Entry[];
  skipped?: Remark[];
  result?: JobRequest | FileSummary | PreparedImport;
  problem?: { status: number; detail: string; fields: Record<string, unknown> };
}
type FileSummary = Pick<PriceFile, "name" | "hash"> & Omit<Remarks, "skipped">;

const chunksOf = (body: Buffer): AsyncIterable<Uint8Array> => slices<Uint8Array>(body, 2 ** 18);

type Ask = (
  chunks: AsyncIterable<Uint8Array>,
  task: Task,
  signal: AbortSignal | undefined,
  onRows?: (answer: Answer) => void,
) => Promise<Answer["result"]>;

/** One child process, which is started when it is needed, and takes tasks in turn. */
function childReader(heapMb: number, timeoutMs: number): Ask {
  // V8 prints a page of text when it runs out of memory, which does not belong in a log of JSON lines.
  const options: ForkOptions = { execArgv: [`--max-old-space-size=${heapMb}`], stdio: "ignore" };
  const reader = new OnDemandChild("upload-reader", { timeoutMs, idleMs: 5000 }, options);

  async function ask(
    child: ChildProcess,
    ...[chunks, task, signal, onRows]: Parameters<Ask>
  ): Promise<Answer["result"]> {
    // A message fails only if the child has ended, which is reported below.
    const send = (question: Question) => new Promise((resolve) => child.send(question, resolve));
    try {
      // This throws once the client has left. An import's plan is then rolled back, as its child is killed.
      const answers = on(child, "message", { close: ["close"], signal }) as AsyncIterable<[Answer]>;
      for await (const chunk of chunks) await send(chunk);
      await send(task);
      for await (const [{ result, problem, ...rows }] of answers) {
        if (problem) throw new Problem(problem.status, problem.detail, problem.fields);
        if (result) return result;
        onRows?.(rows);
      }
    } catch (error) {
      // The child may hold the start of a body that was cut short, which must not run into the next.
      if (!(error instanceof Problem && error.status === 422)) child.kill("SIGKILL");
      throw signal?.aborted ? new Problem(400, "The client left before the upload was read.") : error;
    }
    if (!child.signalCode) throw new Error(`The upload reader ended with exit code ${child.exitCode}`);
    const limit = child.killed ? `${timeoutMs / 1000} seconds` : `${heapMb} MB of memory`;
    throw new Problem(413, `Reading the upload takes more than ${limit}. Split it into several.`);
  }

  return (...question) => reader.use((child) => ask(child, ...question));
}

export function uploadReader({
  heapMb = 1024,
  timeoutMs = 120_000,
  maxHeldBytes = 2 * MAX_FILE_BYTES,
} = {}): UploadReader {
  const ask = childReader(heapMb, timeoutMs);
  // A catalogue may be five times as large, and an urgent price file must not wait behind one.
  const askAboutCatalog = childReader(2 * heapMb, 2 * timeoutMs);
  let held = 0;
  /** For each body in hand, the signal that its client has left. */
  const signals = new WeakMap<Buffer, AbortSignal>();

  return {
    async receive(request, use) {
      let own = 0;
      function admit(bytes: number): void {
        own += bytes;
        held += bytes;
        if (held > maxHeldBytes) throw new Problem(503, "Other uploads are being read. Try again in a moment.");
      }
      try {
        const body = await readBytes(request, MAX_FILE_BYTES, admit);
        signals.set(body, request.signal);
        return await use(body);
      } finally {
        held -= own;
      }
    },
    json: (body) => ask(chunksOf(body), { kind: "json" }, signals.get(body)) as Promise<JobRequest>,
    catalog(request, options) {
      const contentType = request.headers.get("content-type") ?? "";
      const task = { kind: "catalog", contentType, ...options } as const;
      return askAboutCatalog(readChunks(request, MAX_CATALOG_BYTES), task, request.signal) as Promise<PreparedImport>;
    },
    async file(body, options) {
      const entries: Entry[] = [];
      const skipped: Remark[] = [];
      const { name, hash, ...remarks } = (await ask(
        chunksOf(body),
        { kind: "file", ...options },
        signals.get(body),
        (rows) => {
          entries.push(...(rows.entries ?? []));
          skipped.push(...(rows.skipped ?? []));
        },
      )) as FileSummary;
      return { name, hash, entries, remarks: { ...remarks, skipped } };
    },
  };
}
