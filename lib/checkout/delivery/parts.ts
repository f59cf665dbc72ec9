import type { Locale } from "@/lib/platform/i18n/locale";
import { defineMessages } from "@/lib/platform/i18n/messages";
import { formatMoney } from "@/lib/pricing/money";
import { PERCENT, type Quote } from "./quote";

export const DELIVERY = defineMessages({
  en: {
    subtotal: "Subtotal",
    discount: (code: string) => `Discount (${code})`,
    freeDelivery: "Free delivery",
    delivery: (method: string) => `Delivery (${method})`,
    free: "Free",
    freeFrom: (amount: string) => `Free from ${amount}`,
    addedTax: (percent: string) => `Tax (${percent}%)`,
    includedTax: (percent: string) => `Included tax (${percent}%)`,
    chooseCountry: "Choose a country",
    countryFirst: "Choose a country to see delivery and tax.",
    later: "Delivery and tax are shown at checkout.",
    update: "Update the total",
  },
  vi: {
    subtotal: "Tiền hàng",
    discount: (code) => `Giảm giá (${code})`,
    freeDelivery: "Miễn phí giao hàng",
    delivery: (method) => `Phí giao hàng (${method})`,
    free: "Miễn phí",
    freeFrom: (amount) => `Miễn phí cho đơn từ ${amount}`,
    addedTax: (percent) => `Thuế (${percent}%)`,
    includedTax: (percent) => `Thuế đã gồm trong giá (${percent}%)`,
    chooseCountry: "Chọn quốc gia",
    countryFirst: "Chọn quốc gia để xem phí giao hàng và thuế.",
    later: "Phí giao hàng và thuế sẽ hiện ở bước thanh toán.",
    update: "Tính lại tổng tiền",
  },
});

export function formatCharge(charge: number, locale: Locale): string {
  return charge === 0 ? DELIVERY[locale].free : formatMoney(charge, locale);
}

/** A code that takes nothing off the goods has made the delivery free. */
export function discountPart({ discount, discountCode }: Quote, locale: Locale): [label: string, amount: string] {
  const t = DELIVERY[locale];
  return [t.discount(discountCode), discount > 0 ? `−${formatMoney(discount, locale)}` : t.freeDelivery];
}

/** The rows that stand between the lines and the total, of a quote or an order. Goods alone have none. */
export function totalParts(quote: Quote, locale: Locale): [label: string, amount: string][] {
  const { discount, discountCode, shippingMethod, shipping, tax, taxRate, taxIncluded, total } = quote;
  const t = DELIVERY[locale];
  const parts: [string, string][] = discountCode ? [discountPart(quote, locale)] : [];
  if (shippingMethod || shipping > 0) parts.push([t.delivery(shippingMethod), formatCharge(shipping, locale)]);
  if (taxRate > 0) {
    const percent = (taxRate / PERCENT).toLocaleString(locale, { maximumFractionDigits: 4 });
    parts.push([(taxIncluded ? t.includedTax : t.addedTax)(percent), formatMoney(tax, locale)]);
  }
  const subtotal = total + discount - shipping - (taxIncluded ? 0 : tax);
  return parts.length > 0 ? [[t.subtotal, formatMoney(subtotal, locale)], ...parts] : [];
}
