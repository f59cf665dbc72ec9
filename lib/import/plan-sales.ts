import { isSameSale, type StoredSale } from "@/lib/price-jobs/plan-sales";
import { OPEN_END } from "@/lib/pricing/moments";
import { formatMoney, toDecimal } from "@/lib/pricing/money";
import { Unreadable } from "@/lib/spreadsheets/report";
import type { Planning } from "./plan-item";
import type { ProductRow, Variant } from "./types";

/** Makes the file's sale the product's only one, and says whether that changes anything. */
export function planSale(
  variant: Variant,
  { id, sku, price }: ProductRow,
  stored: StoredSale[],
  { batch, report, now }: Planning,
): boolean {
  const { sale, datesSales } = variant;
  if (sale === undefined) return false;
  const isOver = sale !== null && +sale.endsAt <= now;
  if (sale && !isOver && sale.price > price) {
    throw new Unreadable(toDecimal(sale.price), `is a sale price above the list price, ${formatMoney(price, "en")}`);
  }
  if (isOver) report.skip(variant, sku, "has a sale that has already ended; no sale is made");
  // A new price for a running sale leaves its end as it is.
  const replaced = stored.find((other) => other.price === variant.replacedSalePrice && +other.startsAt <= now);
  const endsAt = sale && +sale.endsAt !== +OPEN_END ? sale.endsAt : (replaced?.endsAt ?? OPEN_END);
  const wanted = sale && !isOver && sale.price < price ? { ...sale, endsAt } : null;

  // A file without dates only says what the product costs now. A running sale at that price keeps its own end.
  const sales = datesSales ? stored : stored.filter(({ startsAt }) => +startsAt <= now);
  if (!datesSales && Math.min(price, ...sales.map((other) => other.price)) === (wanted?.price ?? price)) return false;
  const kept =
    wanted && sales.find((other) => (datesSales ? isSameSale(other, wanted, now) : other.price === wanted.price));
  const others = sales.filter((other) => other !== kept);
  // A nightly import must not end a campaign that the admin has set up here.
  const ended = others.filter((other) => other === replaced || other.jobId === null || +other.endsAt === +OPEN_END);
  const staying = others.find((other) => !ended.includes(other) && other.price < (wanted?.price ?? price));
  if (staying) report.skip(variant, sku, `keeps the sale of price job ${staying.jobId}; cancel that job to end it`);

  batch.endedSaleIds.push(...ended.map((other) => other.id));
  if (!wanted || kept) return ended.length > 0;
  const startsAt = Number(wanted.startsAt) > now ? Number(wanted.startsAt) : null;
  batch.sales.push({ id, to: wanted.price, startsAt, endsAt: +wanted.endsAt });
  return true;
}
