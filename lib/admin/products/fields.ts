import { z } from "zod";
import { typedText, wholeNumber } from "@/lib/platform/http/fields";
import { MAX_ID } from "@/lib/platform/http/parse";
import { MAX_PRICE, MAX_STOCK } from "@/lib/pricing/money";
import { MAX_DESCRIPTION, MAX_LINE } from "./limits";

/** What the admin can set on a product. */
export const productFields = z.strictObject({
  sku: typedText(MAX_LINE),
  name: typedText(MAX_LINE),
  nameEn: typedText(MAX_LINE, 0),
  description: typedText(MAX_DESCRIPTION, 0),
  descriptionVi: typedText(MAX_DESCRIPTION, 0),
  categoryId: wholeNumber(1, MAX_ID),
  price: wholeNumber(1, MAX_PRICE),
  stock: wholeNumber(0, MAX_STOCK).nullable(),
  archived: z.boolean("must be true or false"),
});

export const newProduct = productFields.partial({
  nameEn: true,
  categoryId: true,
  description: true,
  descriptionVi: true,
  stock: true,
  archived: true,
});

/** `was` holds the values that the editor saw. They are compared as they are, whatever plain SQL has put there. */
export const productEdit = productFields
  .partial()
  .extend({ was: z.partialRecord(productFields.keyof(), z.unknown()).default({}) });

export type ProductFields = z.output<typeof productFields>;
export type NewProduct = z.output<typeof newProduct>;
export type ProductEdit = z.output<typeof productEdit>;
