import type { z } from "zod";
import { badFields, Problem } from "./problem";

/** The largest id that PostgreSQL's `integer` holds. */
export const MAX_ID = 2_147_483_647;

/** Quotes a caller's text in an error, cut to a sensible length. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}

/** An id has one spelling, so that one thing has one URL. */
export function parseId(text: string, what = "product id"): number {
  const id = Number(text);
  if (/^[1-9]\d*$/.test(text) && id <= MAX_ID) return id;
  throw new Problem(400, `The ${what} must be a whole number from 1 to ${MAX_ID}, not ${quote(text)}.`);
}

/** Checks input against a schema. The 400 names each bad field. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const errors = parsed.error.issues.slice(0, 10).map(({ path, message }) => ({ field: path.join("."), message }));
  throw badFields(400, errors);
}
