import type { Locale } from "@/lib/platform/i18n/locale";
import { defineMessages } from "@/lib/platform/i18n/messages";
import { formatMoney } from "@/lib/pricing/money";
import type { CartCode } from "../cart/read";
import { NOTICES } from "../messages";

export const CODES = defineMessages({
  en: {
    label: "Discount code",
    apply: "Apply",
    remove: "Remove code",
    applied: "This code is applied.",
    kept: (code: string) => `Code ${code} is saved for your order.`,
    minimum: (amount: string) => `This code needs goods worth ${amount} or more.`,
    after: "After discount",
  },
  vi: {
    label: "Mã giảm giá",
    apply: "Áp dụng",
    remove: "Bỏ mã",
    applied: "Mã này đã được áp dụng.",
    kept: (code) => `Mã ${code} đã được lưu cho đơn hàng của bạn.`,
    minimum: (amount) => `Mã này dành cho đơn có tiền hàng từ ${amount}.`,
    after: "Sau giảm giá",
  },
});

/** How a cart's code stands, in a sentence. */
export function explainCode({ problem, minTotal }: CartCode, locale: Locale): string {
  if (problem === "codeMinimum") return CODES[locale].minimum(formatMoney(minTotal, locale));
  return problem ? NOTICES[locale][problem] : CODES[locale].applied;
}
