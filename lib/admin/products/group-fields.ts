import { z } from "zod";
import { typedText, wholeNumber } from "@/lib/platform/http/fields";
import { MAX_ID } from "@/lib/platform/http/parse";
import { isPictureUrl, PICTURE_URL_RULE } from "../pictures/urls";
import { productFields } from "./fields";
import { MAX_LINE, MAX_OPTIONS } from "./limits";

const MAX_VARIANTS = 2500;
const MAX_GALLERY = 250;
const MAX_SALES = 1000;

const pictureUrl = z
  .string("must be text")
  .refine((url) => /^\/img\/[\w.-]{1,200}$/.test(url) || isPictureUrl(url), `${PICTURE_URL_RULE}, or an upload's path`);
const optionTexts = (minLength: number) =>
  z.array(typedText(MAX_LINE, minLength)).max(MAX_OPTIONS, `must have at most ${MAX_OPTIONS} items`);

const { sku, price, stock, archived, ...shared } = productFields.shape;

/** What all variants of a product share. */
const groupFields = z.strictObject({
  ...shared,
  /** Empty has one made from the name, when one is needed. */
  slug: typedText(MAX_LINE, 0).regex(
    /^(?!\d+$|\.+$)[\p{L}\p{M}\p{N}._~-]*$/u,
    "must be letters, digits and hyphens, and not digits alone",
  ),
  optionNames: optionTexts(1),
  gallery: z
    .array(z.strictObject({ url: pictureUrl, alt: typedText(512, 0).default("") }))
    .max(MAX_GALLERY, `must have at most ${MAX_GALLERY} pictures`),
});

const time = z.string("must be a time like 2027-01-31T18:00").nullable().default(null);

/** A null start is now, and a null end is none. A sale without an `id` is new. */
const sale = z.strictObject({ id: z.int().optional(), price, startsAt: time, endsAt: time });

const variantFields = z.strictObject({
  sku,
  price,
  stock,
  archived,
  /** An archived variant may lack a value. */
  options: optionTexts(0),
  position: wholeNumber(0, MAX_ID),
  picture: pictureUrl.nullable(),
  /** All that have not ended. */
  sales: z.array(sale).max(MAX_SALES, `must have at most ${MAX_SALES} items`),
});

/** A variant without an `id` is new. */
const variantEdit = variantFields
  .partial()
  .extend({
    id: wholeNumber(1, MAX_ID).optional(),
    was: z.partialRecord(variantFields.keyof(), z.unknown()).default({}),
  })
  .refine(({ id, sku }) => id || sku, { path: ["sku"], error: "must be given for a new variant" })
  .refine(({ id, price }) => id || price, { path: ["price"], error: "must be given for a new variant" });

const variantEdits = z.array(variantEdit).max(MAX_VARIANTS, `must have at most ${MAX_VARIANTS} items`);

export const groupEdit = groupFields
  .partial()
  .extend({ variants: variantEdits.default([]), was: z.partialRecord(groupFields.keyof(), z.unknown()).default({}) });

export const newGroup = groupFields
  .partial()
  .extend({ name: shared.name, variants: variantEdits.min(1, "must not be empty") });

export type Sale = z.output<typeof sale>;
export type GroupFields = z.output<typeof groupFields>;
export type VariantFields = z.output<typeof variantFields>;
export type VariantEdit = z.output<typeof variantEdit>;
export type GroupEdit = z.output<typeof groupEdit>;
export type NewGroup = z.output<typeof newGroup>;
