import type { Sql } from "@/db/client";
import { slices } from "@/lib/platform/slices";
import { describePlace, type Report } from "@/lib/spreadsheets/report";
import { namesTotal } from "@/lib/spreadsheets/text";
import type { Entry } from "./files/read";
import { findById, findBySku, type Priced } from "./find-products";

export interface Match {
  entry: Entry;
  product: Priced;
}

const idOf = ({ key, mayBeId }: Entry): number | null => (mayBeId && /^\s*[1-9]\d*\s*$/.test(key) ? Number(key) : null);

const offerOf = ({ price, sale }: Entry): string => JSON.stringify([price, sale ?? null]);

/** Pairs each row of a file with its product. A product may be repeated, but not contradicted. */
export async function matchEntries(sql: Sql, entries: Entry[], report: Report): Promise<Match[]> {
  const bySku = await findBySku(
    sql,
    entries.map(({ key }) => key),
  );
  const byId = await findById(
    sql,
    entries.map(idOf).filter((id) => id !== null),
  );
  const matches = new Map<number, Match>();

  for await (const slice of slices(entries)) {
    for (const entry of slice) {
      const numbered = byId.get(idOf(entry) ?? 0);
      const named = bySku(entry.key).filter(({ id }) => id !== numbered?.id);
      const [product, other] = numbered ? [numbered, ...named] : named;
      const earlier = product && matches.get(product.id)?.entry;
      if (!product && namesTotal(entry.key)) {
        report.skip(entry, entry.key, "is a total");
      } else if (!product) {
        report.fault(entry, entry.key, "matches no product");
      } else if (other) {
        report.fault(entry, entry.key, `could be ${product.sku} or ${other.sku}; give the exact SKU`);
      } else if (!earlier) {
        matches.set(product.id, { entry, product });
      } else if (offerOf(earlier) !== offerOf(entry)) {
        report.fault(entry, entry.key, `has two different prices, here and in ${describePlace(earlier)}`);
      }
    }
  }
  return [...matches.values()];
}
