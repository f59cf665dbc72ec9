import type { Locale } from "@/lib/platform/i18n/locale";
import { currency, scaleFromDong } from "@/lib/pricing/currency";
import { formatMoney, toDecimal } from "@/lib/pricing/money";
import { LISTING } from "./messages";
import type { Band } from "./views";

/** From the first price up to, but not including, the second. */
type PriceRange = [from: number, below: number];

const LIMITS_IN_DONG = [50_000, 200_000, 500_000, 2_000_000];
const NO_LIMIT = Number.MAX_SAFE_INTEGER;
const COMPACT = new Intl.NumberFormat("en", { notation: "compact" });

const compact = (amount: number): string => COMPACT.format(toDecimal(amount)).toLowerCase();

const known = new Map<string, Record<Band, PriceRange>>();

/** The price filters by their names in URLs: `under-50k` to `over-2m` in đồng, `under-5` to `over-200` in dollars. */
export function priceBands(): Record<Band, PriceRange> {
  const { code } = currency();
  const bands = known.get(code) ?? bandsBetween([0, ...LIMITS_IN_DONG.map(scaleFromDong)]);
  known.set(code, bands);
  return bands;
}

function bandsBetween(limits: number[]): Record<Band, PriceRange> {
  return Object.fromEntries(
    limits.map((from, index) => {
      const below = limits[index + 1];
      const name = below ? `${from ? compact(from) : "under"}-${compact(below)}` : `over-${compact(from)}`;
      return [name, [from, below ?? NO_LIMIT]];
    }),
  );
}

/** “Under $5”. Amounts in đồng are long, so they are shortened as at a market: “50k–200k”. */
export function bandLabel([from, below]: PriceRange, locale: Locale): string {
  const t = LISTING[locale].bands;
  const write = (amount: number): string =>
    currency().code === "VND" ? compact(amount).replace("m", t.million) : formatMoney(amount, locale, { short: true });
  if (from === 0) return `${t.under} ${write(below)}`;
  return below === NO_LIMIT ? `${t.over} ${write(from)}` : `${write(from)}–${write(below)}`;
}
