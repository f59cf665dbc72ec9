import { Problem } from "./problem";

/** Failures that are no fault of this code, by their SQLSTATE or the code of Node.js, postgres.js or the cache. */
const OUTAGES = [
  { cause: "disk-full", codes: /^(53100|ENOSPC|EDQUOT)$/, detail: "The shop's disk is full." },
  { cause: "locked", codes: /^(55P03|40P01)$/, detail: "Another change has locked the data that this request needs." },
  { cause: "pool-busy", codes: /^(QUEUE_TIMEOUT|53300)$/, detail: "All of the shop's database connections are busy." },
  { cause: "overloaded", codes: /^CACHE_OVERLOADED$/, detail: "The shop is busy." },
  {
    cause: "database-slow",
    codes: /^(QUERY_TIMEOUT|CACHE_LOAD_TIMEOUT|57014|25P03)$/,
    detail: "The shop's database did not answer in time.",
  },
  { cause: "database-exhausted", codes: /^53/, detail: "The shop's database is short of memory or other resources." },
  {
    cause: "database-away",
    codes: /^(ECONN|EPIPE|ETIMEDOUT|ENOTFOUND|EAI_|E\w+UNREACH|CONNECT|08|57)/,
    detail: "The shop cannot reach its database.",
  },
];

/** Drizzle wraps the driver's error in one whose message quotes the parameters. */
export function rootCause(error: unknown): Error & { code?: unknown } {
  if (!(error instanceof Error)) return new Error(String(error));
  return error.cause instanceof Error && !("code" in error) ? rootCause(error.cause) : error;
}

export function outageOf(error: unknown): { cause: string; detail: string } | undefined {
  const code = String(rootCause(error).code);
  return OUTAGES.find(({ codes }) => codes.test(code));
}

/** What to tell the caller about any error. Only a 500 is a fault of this code, and it reveals nothing. */
export function toProblem(error: unknown): Problem {
  if (error instanceof Problem) return error;
  const outage = outageOf(error);
  if (outage) return new Problem(503, `${outage.detail} Try again in a moment.`);
  return new Problem(500, "Something went wrong on our side.");
}
