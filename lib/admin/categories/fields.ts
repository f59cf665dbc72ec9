import { z } from "zod";
import { typedText, wholeNumber } from "@/lib/platform/http/fields";
import { MAX_ID } from "@/lib/platform/http/parse";

const fields = z.strictObject({
  name: typedText(200),
  nameVi: typedText(200, 0),
  slug: typedText(100).regex(/^[a-z0-9]+(-[a-z0-9]+)*$/, "must be lower-case letters and digits, joined by hyphens"),
  /** The path of an uploaded picture's large file. */
  picture: typedText(200).nullable(),
  /** Its place in the storefront, from 0. */
  position: wholeNumber(0, MAX_ID),
});

export const newCategory = fields.partial().required({ name: true });
export const categoryEdit = fields.partial().extend({ was: z.partialRecord(fields.keyof(), z.unknown()).default({}) });

export type CategoryFields = z.output<typeof fields>;
export type NewCategory = z.output<typeof newCategory>;
export type CategoryEdit = z.output<typeof categoryEdit>;
