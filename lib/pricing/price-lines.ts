import type { PriceMessages } from "@/lib/platform/i18n/prices";
import type { Price } from "./prices";

/** A piece of a price tag: the element that shows it, its class, and its text. */
export type PriceLine = [tag: "b" | "s" | "span", className: string, text: string];

/**
 * What a price tag says. `detailed` is the product page's tag, which adds the stock and the end of the sale. The browser
 * runs this too, so it uses nothing from its module.
 */
export function priceLines(
  t: PriceMessages,
  language: string,
  timeZone?: string,
): (price: Price | undefined, detailed: boolean) => PriceLine[] {
  const YEAR = 365 * 86_400_000;
  let money: Intl.NumberFormat | undefined;
  let moment: Intl.DateTimeFormat | undefined;
  return (offer, detailed) => {
    if (!offer) return [["span", "muted", t.gone]];
    const { price, listPrice, currency, decimals = 0, stock, saleEndsAt, group, unconfirmed } = offer;
    // Without its region, as in `formatMoney`: British English would write US$ for $.
    money ??= new Intl.NumberFormat(language.slice(0, 2), {
      style: "currency",
      currency,
      minimumFractionDigits: decimals,
      maximumFractionDigits: decimals,
    });
    const { format } = money;
    const write = (amount: number): string => format(`${amount}e-${decimals}` as `${number}`);
    const lines: PriceLine[] = [["b", price < listPrice ? "reduced" : "", write(price)]];
    if (group?.from) lines.unshift(["span", "from", `${t.from} `]);
    if (price < listPrice) {
      lines.push(["s", "", write(listPrice)]);
      // Rounded down, so that a saving is never overstated.
      const percent = Math.floor(((listPrice - price) * 100) / listPrice);
      if (percent > 0) lines.push(["span", "saving", `−${percent}%`]);
    }
    if (group ? group.soldOut : stock === 0) lines.push(["span", "status badge sold-out", t.soldOut]);
    if (unconfirmed) lines.push(["span", "status badge warn", t.unconfirmed]);
    else if (detailed && (stock === null || stock > 10)) lines.push(["span", "status badge good", t.inStock]);
    else if (detailed && stock) lines.push(["span", "status badge warn", t.fewLeft.replace("#", `${stock}`)]);
    // A sale with no end is stored with a distant one.
    if (detailed && saleEndsAt && Date.parse(saleEndsAt) - Date.now() < YEAR) {
      // A browser shows the shopper's own clock. Any other is named.
      const timeStyle = timeZone ? "long" : "short";
      moment ??= new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle, timeZone });
      const end = moment.format(new Date(saleEndsAt)).replace(/(\d:\d\d):\d\d/, "$1");
      lines.push(["span", "ends", t.saleEnds.replace("#", end)]);
    }
    return lines;
  };
}
