import { createHash } from "node:crypto";
import type { Cache } from "@cho-pho/cache";
import { z } from "zod";
import type { Sql } from "@/db/client";
import { readBody, readBytes } from "@/lib/platform/http/api";
import { parseInput } from "@/lib/platform/http/parse";
import { Problem } from "@/lib/platform/http/problem";
import type { Settings } from "@/lib/platform/settings";
import { MAX_FILE_BYTES } from "../price-files/limits";
import { planFile } from "./plan-file";
import { planRule } from "./plan-rule";
import { jobRequest, readTiming } from "./request";
import type { Consent } from "./start";
import type { Author } from "./store-plan";
import type { Plan } from "./types";

export interface Submission {
  dryRun: boolean;
  consent: Consent;
  idempotency: Author["idempotency"];
  makePlan(): Promise<Plan>;
}

interface Needs {
  sql: Sql;
  settings: Settings;
  cache: Pick<Cache, "now">;
}

const JSON_LIMIT = 8 * 2 ** 20;

const flag = z.stringbool("must be 1 or 0").default(false);
// Strict, because a misspelt dryRun would otherwise change prices.
const jobQuery = z.strictObject({ dryRun: flag, fingerprint: z.string().optional() });
const fileQuery = jobQuery.extend({
  overwrite: flag,
  name: z.string().optional(),
  startsAt: z.string().optional(),
  endsAt: z.string().optional(),
});
const keyHeader = z.object({ "Idempotency-Key": z.string().min(1).max(200).nullable() });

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

/** Reads a POST to /api/admin/price-jobs. JSON is told from a price file by its content. */
export async function readSubmission({ sql, settings, cache }: Needs, request: Request): Promise<Submission> {
  const timeZone = settings.SHOP_TIME_ZONE;
  const { searchParams } = new URL(request.url);
  const query = Object.fromEntries(searchParams);
  const body = await readBytes(request, MAX_FILE_BYTES);
  if (body.length === 0) throw new Problem(400, "The request has no body. Send a job as JSON, or a price file.");

  const key = parseInput(keyHeader, { "Idempotency-Key": request.headers.get("idempotency-key") })["Idempotency-Key"];
  const idempotencyOf = (content: Buffer): Author["idempotency"] =>
    key
      ? { key, requestHash: createHash("sha256").update(`${searchParams}\n`).update(content).digest("hex") }
      : undefined;

  if (/^\s*(?:\{|\[\s*[{\]])/.test(body.toString("utf8", 0, 256))) {
    const { dryRun, ...consent } = parseInput(jobQuery, query);
    const job = await readBody(new Request(request.url, { method: "POST", body }), jobRequest, JSON_LIMIT);
    return {
      dryRun,
      consent,
      idempotency: idempotencyOf(body),
      makePlan: () => planRule(sql, job, readTiming(job, timeZone, cache.now())),
    };
  }
  const { dryRun, fingerprint, overwrite, name, ...times } = parseInput(fileQuery, query);
  const file = await fileOf(body, request.headers.get("content-type") ?? "");
  return {
    dryRun,
    consent: { fingerprint, overwrite },
    idempotency: idempotencyOf(file.bytes),
    makePlan: () => planFile(sql, file.bytes, name ?? file.name, readTiming(times, timeZone, cache.now()), timeZone),
  };
}
