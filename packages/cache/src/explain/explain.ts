import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { type CacheConfig, DEFAULT_ALL_PAGES_TAG, PATH_TAG_PREFIX, PLACEHOLDER, rulesOf } from "../config.ts";
import type { Sql } from "../postgres/connect.ts";
import type { RedisClient } from "../redis/connect.ts";
import { isDerived, PREFIX, QUERY_PREFIX } from "../track/tags.ts";
import { EXPLAIN_HEADER, type ExplainedValue, type Report, reportKey } from "./report.ts";

interface ExplainParts {
  redis: RedisClient;
  sql: Sql | undefined;
  config: CacheConfig;
  /** A `Cookie` header, for a page behind a login. */
  cookie: string | undefined;
}

interface RecordedQuery {
  tag: string;
  text: string;
  notes: string[];
}

const REQUEST_MS = 60_000;
const REPORT_MS = 3000;
const MAX_LISTED_TAGS = 40;

export function listTags(tags: readonly string[]): string {
  const more = tags.length > MAX_LISTED_TAGS ? ` and ${tags.length - MAX_LISTED_TAGS} more` : "";
  return tags.slice(0, MAX_LISTED_TAGS).join(" ") + more;
}

/** Requests the URL, and gives the response with what the app reports of it. */
async function ask(url: string, { redis, cookie }: ExplainParts): Promise<[Response, Report]> {
  const nonce = randomUUID();
  await redis.set(reportKey(nonce), "", "PX", REQUEST_MS + REPORT_MS);
  const headers = { [EXPLAIN_HEADER]: nonce, ...(cookie && { cookie }) };
  const response = await fetch(url, { headers, redirect: "manual", signal: AbortSignal.timeout(REQUEST_MS) });
  await response.arrayBuffer();
  for (const deadline = performance.now() + REPORT_MS; performance.now() < deadline; await sleep(50)) {
    const json = await redis.get(reportKey(nonce));
    if (json) return [response, JSON.parse(json)];
  }
  throw new Error(
    `${url} answered ${response.status}, but no app on this REDIS_URL reported the request. If an edge has answered it, give an instance's own address`,
  );
}

/** Whether some rule's tag, such as `post:{id}`, can come out as this one. */
function isProduced(tag: string, { tables }: CacheConfig): boolean {
  const patterns = Object.values(tables).flatMap((table) => rulesOf(table).flatMap((rule) => rule.tags));
  const source = (part: string, at: number): string => (at % 2 ? ".*" : part.replace(/\W/g, "\\$&"));
  return patterns.some((pattern) => new RegExp(`^${pattern.split(PLACEHOLDER).map(source).join("")}$`, "s").test(tag));
}

function describe(value: ExplainedValue, queries: RecordedQuery[], config: CacheConfig): string[] {
  const { name, outcome, tags, ageMs, isKept, lastInvalidation } = value;
  const allPages = config.allPagesTag ?? DEFAULT_ALL_PAGES_TAG;
  const own = tags.filter((tag) => !isDerived(tag) && !tag.startsWith(PATH_TAG_PREFIX) && tag !== allPages);
  const listed = [...own, ...tags.filter((tag) => tag.startsWith(PREFIX))];
  const age = outcome === "miss" || ageMs === undefined ? "" : `, ${(ageMs / 1000).toFixed(1)} s old`;
  const lines: string[] = [];
  for (const { text, notes } of queries.filter(({ tag }) => tags.includes(tag)))
    lines.push(`query: ${text.replace(/\s+/g, " ")}`, ...notes.map((note) => `  it ${note}`));
  if (listed.length > 0) lines.push(`tags: ${listTags(listed)}`);
  else if (ageMs !== undefined && isKept)
    lines.push("It has no tags, so no write makes it stale. If it reads the database, its client is not tracked.");
  for (const tag of own.filter((each) => !isProduced(each, config)))
    lines.push(`No rule can produce the tag ${tag}, so only revalidateTag or invalidate can name it.`);
  if (lastInvalidation) {
    const { tag = "an invalidation of everything", ago } = lastInvalidation;
    lines.push(`last invalidated by ${tag}, with ${ago} other ${ago === 1 ? "invalidation" : "invalidations"} since`);
  }
  if (ageMs === undefined) lines.push("Next.js gave the cache nothing to store, as it does for what is dynamic.");
  else if (outcome === "miss" && !isKept) lines.push("It was not kept, so the next request will miss too.");
  return ["", `${outcome}${age}: ${name}`, ...lines.map((line) => `  ${line}`)];
}

/** What a running app's answer to the URL was made from, as lines of text. */
export async function explain(url: string, parts: ExplainParts): Promise<string[]> {
  const { sql, config } = parts;
  if (!/^https?:\/\//.test(url) || !URL.canParse(url)) throw new Error(`"${url}" is not an http:// or https:// URL`);
  const [response, { isTrusted, values }] = await ask(url, parts);
  const tags = values.flatMap((value) => value.tags.filter((tag) => tag.startsWith(QUERY_PREFIX)));
  const queries =
    sql && tags.length > 0
      ? await sql<RecordedQuery[]>`SELECT * FROM cho_pho_cache.queries WHERE tag = ANY(${tags}::text[]) ORDER BY text`
      : [];
  return [
    `${response.status} ${url}`,
    ...(isTrusted ? [] : ['The app does not trust its cache now, so everything misses. Run "cho-pho-cache check".']),
    ...(values.length > 0 ? [] : ["It read no cached value."]),
    ...values.flatMap((value) => describe(value, queries, config)),
  ];
}
