import { Problem } from "./problem";

/** Network errors, postgres.js's own, and the SQLSTATE classes for connections, resources and shutdown. */
const DATABASE_AWAY =
  /^(ECONN|EPIPE|ETIMEDOUT|ENOTFOUND|EAI_|E\w+UNREACH|CONNECT|QUERY_TIMEOUT|QUEUE_TIMEOUT|CACHE_LOAD_TIMEOUT|08|53|57|25P03)/;
/** Load was shed, a lock was not free in time, or a deadlock was broken. */
const BUSY = /^(CACHE_OVERLOADED|55P03|40P01)$/;

/** Drizzle wraps the driver's error in one whose message quotes the parameters. */
export function rootCause(error: unknown): Error & { code?: unknown } {
  if (!(error instanceof Error)) return new Error(String(error));
  return error.cause instanceof Error && !("code" in error) ? rootCause(error.cause) : error;
}

/** What to tell the caller about any error. Only a 500 is a fault of this code, and it reveals nothing. */
export function toProblem(error: unknown): Problem {
  if (error instanceof Problem) return error;
  const code = String(rootCause(error).code);
  if (BUSY.test(code)) return new Problem(503, "The shop is busy. Try again in a moment.");
  if (DATABASE_AWAY.test(code)) return new Problem(503, "The shop cannot reach its database. Try again in a moment.");
  return new Problem(500, "Something went wrong on our side.");
}
