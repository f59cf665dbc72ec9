import { z } from "zod";
import { wholeNumber } from "@/lib/platform/http/fields";
import { type ExperimentName, parametersOf } from "./catalogue";

/** Refuses what is unknown or out of bounds, and fills in the usual values. */
export function parameterSchema(name: ExperimentName): z.ZodType<Record<string, number>> {
  const fields = parametersOf(name).map(
    ([key, { min, usual, max }]) => [key, wholeNumber(min, max).default(usual)] as const,
  );
  return z.strictObject(Object.fromEntries(fields));
}
