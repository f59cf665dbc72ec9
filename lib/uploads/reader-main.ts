import { createHash } from "node:crypto";
import { prepareImport } from "@/lib/import/prepare";
import { Problem } from "@/lib/platform/http/problem";
import { slices } from "@/lib/platform/slices";
import { readPriceFile } from "@/lib/price-jobs/files/read";
import { readJobRequest } from "@/lib/price-jobs/request";
import { MAX_FILE_BYTES, tooLargeUnpacked } from "@/lib/spreadsheets/limits";
import { Report } from "@/lib/spreadsheets/report";
import type { Answer, Question, Task } from "./reader";

// The child process of `reader.ts`. It ends on any error but a Problem, and when its origin does.

const send = (answer: Answer) => new Promise((sent) => process.send?.(answer, sent));

/** The file of a multipart form, as `curl -F` sends it, or else the body itself. */
async function fileOf(body: Buffer<ArrayBuffer>, type: string): Promise<{ bytes: Buffer; name: string }> {
  if (!/^multipart\/form-data/i.test(type)) return { bytes: body, name: "" };
  const form = await new Response(body, { headers: { "content-type": type } }).formData().catch(() => null);
  const [file, ...others] = form?.values() ?? [];
  if (!(file instanceof File) || others.length > 0) {
    throw new Problem(400, "The form must hold one file and nothing else. Options go in the query string.");
  }
  return { bytes: Buffer.from(await file.arrayBuffer()), name: file.name };
}

async function read(body: Buffer<ArrayBuffer>, task: Task): Promise<Answer> {
  if (task.kind === "json") return { result: await readJobRequest(body) };
  const { bytes, name } = await fileOf(body, task.contentType);
  if (task.kind === "catalog") return { result: await prepareImport(bytes, { ...task, name: task.name ?? name }) };
  const report = new Report();
  const entries = await readPriceFile(bytes, task.timeZone, report);
  // A workbook can name one long text in every row, and each would reach the origin as a copy.
  if (entries.reduce((sum, { key }) => sum + key.length, 0) > MAX_FILE_BYTES) throw tooLargeUnpacked(MAX_FILE_BYTES);
  for await (const slice of slices(entries)) await send({ entries: slice });
  for await (const slice of slices(report.skipped)) await send({ skipped: slice });
  const hash = createHash("sha256").update(task.hashPrefix).update(bytes).digest("hex");
  return {
    result: { name: name.slice(0, 255), hash, faults: report.faults, unusedColumns: report.unusedColumns },
  };
}

const chunks: Uint8Array[] = [];
process.on("message", async (question: Question) => {
  if (question instanceof Uint8Array) return void chunks.push(question);
  const answer = await read(Buffer.concat(chunks.splice(0)), question).catch((error) => {
    if (!(error instanceof Problem)) throw error;
    return { problem: { status: error.status, detail: error.message, fields: error.fields } };
  });
  await send(answer);
});
