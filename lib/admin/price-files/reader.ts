import { type ChildProcess, fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { on } from "node:events";
import { join } from "node:path";
import { readBytes } from "@/lib/platform/http/api";
import { Problem } from "@/lib/platform/http/problem";
import { ROOT } from "@/lib/platform/paths";
import { workQueue } from "@/lib/platform/work-queue";
import type { JobRequest } from "../jobs/request";
import { MAX_FILE_BYTES } from "./limits";
import type { Entry } from "./read";
import type { Remark, Remarks } from "./report";

interface FileOptions {
  contentType: string;
  timeZone: string;
  /** Is hashed before the file's bytes. */
  hashPrefix: string;
}

export interface PriceFile {
  /** Empty unless the file came in a form. */
  name: string;
  hash: string;
  entries: Entry[];
  remarks: Remarks;
}

/** Parses an admin's upload in a child process, so that no upload can stall prices or take the origin's memory. */
export interface UploadReader {
  /** Reads a request's body for `use`. It is refused if the bodies in hand would pass their joint limit. */
  receive<T>(request: Request, use: (body: Buffer<ArrayBuffer>) => Promise<T>): Promise<T>;
  json(body: Buffer): Promise<JobRequest>;
  file(body: Buffer, options: FileOptions): Promise<PriceFile>;
}

export type Task = { kind: "json" } | ({ kind: "file" } & FileOptions);
/** The body goes in chunks, and then the task. Rows come back in slices, so no message holds up the origin. */
export type Question = Uint8Array | Task;
export interface Answer {
  entries?: Entry[];
  skipped?: Remark[];
  result?: JobRequest | FileSummary;
  problem?: { status: number; detail: string; fields: Record<string, unknown> };
}
type FileSummary = Pick<PriceFile, "name" | "hash"> & Omit<Remarks, "skipped">;

const CHUNK_BYTES = 2 ** 20;
const IDLE_MS = 5000;

export function uploadReader({
  heapMb = 1024,
  timeoutMs = 120_000,
  maxHeldBytes = 2 * MAX_FILE_BYTES,
} = {}): UploadReader {
  const queue = workQueue({ concurrency: 1, queueLength: 100, loadTimeoutMs: 300_000 });
  let held = 0;
  let reader: ChildProcess | undefined;
  let killTimer: NodeJS.Timeout | undefined;

  function killAfter(child: ChildProcess, ms: number): void {
    clearTimeout(killTimer);
    killTimer = setTimeout(() => child.kill("SIGKILL"), ms).unref();
  }

  function start(): ChildProcess {
    const execArgv = [`--max-old-space-size=${heapMb}`];
    // V8 prints a page of text when it runs out of memory, which does not belong in a log of JSON lines.
    return fork(join(ROOT, "dist/upload-reader.js"), { serialization: "advanced", execArgv, stdio: "ignore" });
  }

  async function ask(body: Buffer, task: Task, onRows?: (answer: Answer) => void): Promise<Answer["result"]> {
    if (!reader?.connected || reader.killed) reader = start();
    const child = reader;
    const answers = on(child, "message", { close: ["close"] }) as AsyncIterable<[Answer]>;
    // A message fails only if the child has ended, which is reported below.
    const send = (question: Question) => new Promise((resolve) => child.send(question, resolve));
    killAfter(child, timeoutMs);
    try {
      for (let at = 0; at < body.length; at += CHUNK_BYTES) await send(body.subarray(at, at + CHUNK_BYTES));
      await send(task);
      for await (const [{ result, problem, ...rows }] of answers) {
        if (problem) throw new Problem(problem.status, problem.detail, problem.fields);
        if (result) return result;
        onRows?.(rows);
      }
    } finally {
      killAfter(child, IDLE_MS);
    }
    if (!child.signalCode) throw new Error(`The upload reader ended with exit code ${child.exitCode}`);
    const limit = child.killed ? `${timeoutMs / 1000} seconds` : `${heapMb} MB of memory`;
    throw new Problem(413, `Reading the upload takes more than ${limit}. Split it into several.`);
  }

  return {
    async receive(request, use) {
      let own = 0;
      function admit(bytes: number): void {
        own += bytes;
        held += bytes;
        if (held > maxHeldBytes) throw new Problem(503, "Other uploads are being read. Try again in a moment.");
      }
      try {
        return await use(await readBytes(request, MAX_FILE_BYTES, admit));
      } finally {
        held -= own;
      }
    },
    json: (body) => queue(randomUUID(), () => ask(body, { kind: "json" })) as Promise<JobRequest>,
    async file(body, options) {
      const entries: Entry[] = [];
      const skipped: Remark[] = [];
      const { name, hash, ...remarks } = (await queue(randomUUID(), () =>
        ask(body, { kind: "file", ...options }, (rows) => {
          entries.push(...(rows.entries ?? []));
          skipped.push(...(rows.skipped ?? []));
        }),
      )) as FileSummary;
      return { name, hash, entries, remarks: { ...remarks, skipped } };
    },
  };
}
