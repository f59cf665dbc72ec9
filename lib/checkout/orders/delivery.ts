import { z } from "zod";
import { typedText } from "@/lib/platform/http/fields";
import { MAX_LENGTH } from "../cart/limits";

/** `0912 345 678`, `0912.345.678`, `(+84) 91-234-5678`, `(024) 3825 1234`, or a number from anywhere else. */
function isPhoneNumber(text: string): boolean {
  // Contact apps copy a number with invisible direction marks around it.
  return /^\+?\d{6,15}$/.test(text.normalize("NFKC").replace(/[\s.()/\p{Dash}\p{Format}]/gu, ""));
}

/** Where an order goes. A courier reads it, so it is kept as it was typed. */
export const delivery = z.object({
  name: typedText(MAX_LENGTH.name),
  phone: typedText(MAX_LENGTH.phone, 0).refine(isPhoneNumber, "must be a phone number, such as 0912 345 678"),
  address: typedText(MAX_LENGTH.address),
});

export type Delivery = z.output<typeof delivery>;
