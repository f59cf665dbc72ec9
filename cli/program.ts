import { Command, InvalidArgumentError } from "commander";
import type { z } from "zod";

/** A parser of command arguments. Bad ones end the process with code 2, so that 1 can mean a failure or a danger. */
export function createProgram(name: string): Command {
  return new Command(name).exitOverride(({ exitCode }) => process.exit(exitCode && 2));
}

/** Checks an option's value against a schema. */
export function parseWith<Value>(schema: z.ZodType<Value>): (text: string) => Value {
  return (text) => {
    const parsed = schema.safeParse(text);
    if (parsed.success) return parsed.data;
    throw new InvalidArgumentError(`It ${parsed.error.issues[0]?.message}.`);
  };
}
