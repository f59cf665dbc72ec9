import { format } from "node:util";
import { type Logger, pino } from "pino";
import { outageOf, rootCause, toProblem } from "./http/failure";
import { Problem } from "./http/problem";
import { once } from "./once";

export type Log = Logger;

const OUTAGE_LOG_INTERVAL_MS = 10_000;

/** A line that cannot be written, as on a full disk, is lost. Without a listener, the error would end the process. */
const stdout = (): NodeJS.WriteStream => once("stdout", () => process.stdout.on("error", () => {}));

/** One JSON object a line. Database errors carry their query's parameters, so only these fields of an error are kept. */
export function createLog(level: string): Log {
  return pino(
    {
      level,
      base: { pid: process.pid },
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: {
        err(error: unknown) {
          const { name, code, message, stack } = rootCause(error);
          return { name, code, message, stack };
        },
      },
    },
    stdout(),
  );
}

/** Next.js prints errors as plain text, with all their fields, and prints a caller's mistake as if it were a fault. */
export function captureConsole(log: Log): void {
  console.error = (...values: unknown[]): void => {
    const err = values.find((value) => value instanceof Error) ?? format(...values);
    if (!(err instanceof Problem)) log.error({ err }, "printed to the console");
  };
}

/** Turns an error into the answer for the caller, and logs it unless it is the caller's mistake. */
export function report(log: Log, error: unknown): Problem {
  const problem = toProblem(error);
  if (problem.status === 500) log.error({ err: error }, "request failed");
  const outage = outageOf(error);
  if (outage) logOutage(log, outage, error);
  return problem;
}

/** Logs a cause at once, and then one line an interval with the number of failures since the last. */
function logOutage(log: Log, { cause, detail }: { cause: string; detail: string }, err: unknown): void {
  const unlogged = once("unlogged outages", () => new Map<string, number>());
  const count = unlogged.get(cause);
  if (count !== undefined) return void unlogged.set(cause, count + 1);

  function write(failures: number): void {
    if (failures === 0) return void unlogged.delete(cause);
    log.warn({ cause, failures, err }, detail);
    unlogged.set(cause, 0);
    setTimeout(() => write(unlogged.get(cause) ?? 0), OUTAGE_LOG_INTERVAL_MS).unref();
  }
  write(1);
}
