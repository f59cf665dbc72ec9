import { z } from "zod";
import { typedText } from "@/lib/platform/http/fields";
import { MAX_LENGTH } from "../cart/limits";
import { countryCode } from "../delivery/countries";

/** `0912 345 678`, `0912.345.678`, `(+84) 91-234-5678`, `(024) 3825 1234`, `+1 212 555 0100 ext. 12`, or a number from anywhere else. */
function isPhoneNumber(text: string): boolean {
  // Contact apps copy a number with invisible direction marks around it.
  return /^\+?(?:\p{Nd}{6,15}|\p{Nd}{7,15},?(?:ext|x|#)\p{Nd}{1,6})$/iu.test(
    text.normalize("NFKC").replace(/[\s.()/\p{Dash}\p{Format}]/gu, ""),
  );
}

/** A browser's rule for the field, which lets `ann@gmail` through, and a domain that mail can reach. */
function isEmailAddress(text: string): boolean {
  return z.regexes.html5Email.test(text) && /\.[a-z][a-z\d-]+$/i.test(text);
}

/** A form sends an empty text for a field that was left out. */
export function optional<Schema extends z.ZodType<string>>(
  schema: Schema,
): z.ZodOptional<z.ZodType<string | undefined>> {
  const blankAsMissing = (value: unknown): unknown => (String(value ?? "").trim() ? value : undefined);
  return z.preprocess(blankAsMissing, schema.optional()).optional();
}

/** Where an order goes. A courier reads it, so it is kept as it was typed. */
export const delivery = z.object({
  name: typedText(MAX_LENGTH.name),
  phone: typedText(MAX_LENGTH.phone, 0).refine(isPhoneNumber, "must be a phone number, such as 0912 345 678"),
  address: typedText(MAX_LENGTH.address),
  email: optional(typedText(MAX_LENGTH.email).refine(isEmailAddress, "must be an e-mail address")),
  country: optional(countryCode),
  postcode: optional(typedText(MAX_LENGTH.postcode)),
});

export type Delivery = z.output<typeof delivery>;
