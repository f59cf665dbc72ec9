import { z } from "zod";

/** A whole number in a range, from JSON or as the digits of a form field. */
export function wholeNumber(min: number, max: number): z.ZodType<number> {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.preprocess(
    (value) => (typeof value === "string" && /^\d+$/.test(value.trim()) ? Number(value) : value),
    z.number(error).refine((value) => Number.isInteger(value) && value >= min && value <= max, error),
  );
}

/** Text as people type it: trimmed, with composed accents and plain line ends. */
export function typedText(max: number, min = 1): z.ZodString {
  return z
    .string("must be text")
    .overwrite((text) => text.replaceAll("\r\n", "\n").normalize().trim())
    .min(min, "must not be empty")
    .max(max, `must be at most ${max} characters long`);
}

/** Where to redirect to. A second slash or a backslash would make the path another site's address. */
export const localPath: z.ZodString = z.string().regex(/^\/(?![/\\])[!-~]{0,2000}$/, "must be a path on this site");
