import { format } from "node:util";
import { type Logger, pino } from "pino";
import { rootCause, toProblem } from "./http/failure";
import { Problem } from "./http/problem";

export type Log = Logger;

/** One JSON object a line. Database errors carry their query's parameters, so only these fields of an error are kept. */
export function createLog(level: string): Log {
  return pino({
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
  });
}

/** Next.js prints errors as plain text, with all their fields, and prints a caller's mistake as if it were a fault. */
export function captureConsole(log: Log): void {
  console.error = (...values: unknown[]): void => {
    const err = values.find((value) => value instanceof Error) ?? format(...values);
    if (!(err instanceof Problem)) log.error({ err }, "printed to the console");
  };
}

/** Turns an error into the answer for the caller, and logs it if it is a fault of this code. */
export function report(log: Log, error: unknown): Problem {
  const problem = toProblem(error);
  if (problem.status === 500) log.error({ err: error }, "request failed");
  return problem;
}
