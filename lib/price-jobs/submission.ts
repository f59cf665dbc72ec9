import { createHash } from "node:crypto";
import type { Cache } from "@cho-pho/cache";
import { z } from "zod";
import type { Sql } from "@/db/client";
import { wholeNumber } from "@/lib/platform/http/fields";
import { MAX_ID, parseInput } from "@/lib/platform/http/parse";
import { Problem } from "@/lib/platform/http/problem";
import type { Shop } from "@/lib/platform/shop";
import { planFile } from "./plan-file";
import { planRule } from "./plan-rule";
import { readJobRequest, readTiming } from "./request";
import type { Consent } from "./start";
import type { Author } from "./store-plan";
import type { Plan } from "./types";
import type { JobReader } from "./upload";

export interface Submission {
  dryRun: boolean;
  /** How many changes a preview passes over. */
  offset: number;
  consent: Consent;
  idempotency: Author["idempotency"];
  makePlan(): Promise<Plan>;
}

interface Needs {
  sql: Sql;
  shop: { load(): Promise<Shop> };
  cache: Pick<Cache, "now">;
  uploads: JobReader;
}

/** JSON up to this size is parsed here, since that is quicker than handing it over. */
const SMALL_JSON_BYTES = 16 * 1024;

const flag = z.stringbool("must be 1 or 0").default(false);
// Strict, because a misspelt dryRun would otherwise change prices.
const jobQuery = z.strictObject({
  dryRun: flag,
  offset: wholeNumber(0, MAX_ID).default(0),
  fingerprint: z.string().optional(),
});
const fileQuery = jobQuery.extend({
  overwrite: flag,
  name: z.string().optional(),
  startsAt: z.string().optional(),
  endsAt: z.string().optional(),
});
const keyHeader = z.object({ "Idempotency-Key": z.string().min(1).max(200).nullable() });

/** Reads a POST to /api/admin/price-jobs. JSON is told from a price file by its content. */
export function readSubmission(needs: Needs, request: Request): Promise<Submission> {
  return needs.uploads.receive(request, (body) => submissionOf(needs, request, body));
}

async function submissionOf(needs: Needs, request: Request, body: Buffer<ArrayBuffer>): Promise<Submission> {
  const { sql, shop, cache, uploads } = needs;
  const { timeZone } = await shop.load();
  const { searchParams } = new URL(request.url);
  const query = Object.fromEntries(searchParams);
  if (body.length === 0) throw new Problem(400, "The request has no body. Send a job as JSON, or a price file.");

  const key = parseInput(keyHeader, { "Idempotency-Key": request.headers.get("idempotency-key") })["Idempotency-Key"];
  const hashPrefix = `${searchParams}\n`;

  if (/^\s*(?:\{|\[\s*[{\]])/.test(body.toString("utf8", 0, 256))) {
    const { dryRun, offset, ...consent } = parseInput(jobQuery, query);
    const job = await (body.length <= SMALL_JSON_BYTES ? readJobRequest(body) : uploads.json(body));
    return {
      dryRun,
      offset,
      consent,
      idempotency: key
        ? { key, requestHash: createHash("sha256").update(hashPrefix).update(body).digest("hex") }
        : undefined,
      makePlan: () => planRule(sql, job, readTiming(job, timeZone, cache.now())),
    };
  }
  const { dryRun, offset, fingerprint, overwrite, name, ...times } = parseInput(fileQuery, query);
  const file = await uploads.file(body, {
    contentType: request.headers.get("content-type") ?? "",
    timeZone,
    hashPrefix,
  });
  return {
    dryRun,
    offset,
    consent: { fingerprint, overwrite },
    idempotency: key ? { key, requestHash: file.hash } : undefined,
    makePlan: () => planFile(sql, file, name ?? file.name, readTiming(times, timeZone, cache.now()), timeZone),
  };
}
