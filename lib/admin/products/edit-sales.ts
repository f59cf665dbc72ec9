import { isDeepStrictEqual } from "node:util";
import type { Transaction } from "@/db/client";
import { readShopSettings } from "@/lib/catalog/shop";
import { quote } from "@/lib/platform/http/parse";
import { badField, type FieldError, Problem } from "@/lib/platform/http/problem";
import { money } from "@/lib/price-jobs/describe";
import { readTiming } from "@/lib/price-jobs/request";
import { addSales, endSales, type PlannedSale } from "@/lib/price-jobs/sales";
import { OPEN_END } from "@/lib/pricing/moments";
import type { Sale } from "./group-fields";

/** A variant with its list price as edited, the `sales` that it has, and those that it is to have. */
export interface SalesEdit {
  id: number;
  /** Where the request has its sales. */
  path: string;
  sku: string;
  price: number;
  sales?: Sale[];
  wanted: Sale[];
}

function planSale({ id, sku, price, path, wanted }: SalesEdit, sale: Sale, timeZone: string, now: number): PlannedSale {
  try {
    if (sale.price >= price) throw badField(422, "price", `must be below the list price, ${money(price)}.`);
    const { startsAt, endsAt } = readTiming(sale, timeZone, now);
    return { id, to: sale.price, startsAt, endsAt: endsAt ?? OPEN_END };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    const [{ field, message }] = error.fields.errors as [FieldError];
    const errors = [{ field: `${path}.${wanted.indexOf(sale)}.${field}`, message }];
    throw new Problem(error.status, `sales: for ${quote(sku)}, ${error.message}`, { errors });
  }
}

const without = (sales: Sale[], others: Sale[]): Sale[] =>
  sales.filter((sale) => !others.some((other) => isDeepStrictEqual(sale, other)));

/**
 * A changed sale is ended and made anew, so that the price history keeps what shoppers paid. It stays with its job,
 * so that ending the job's sale ends it too.
 */
export async function editSales(tx: Transaction, edits: SalesEdit[]): Promise<void> {
  if (edits.length === 0) return;
  const { timeZone } = await readShopSettings(tx);
  const [{ now }] = await tx<[{ now: Date }]>`SELECT now()`;
  const ended = edits.flatMap(({ sales = [], wanted }) => without(sales, wanted).map(({ id }) => id as number));
  const owners = await tx<{ id: number; jobId: number | null }[]>`
    SELECT id, job_id FROM sale_prices WHERE id = ANY(${ended})`;
  const jobs = new Map<number | undefined, number | null>(owners.map(({ id, jobId }) => [id, jobId]));

  const byJob = new Map<number | null, PlannedSale[]>();
  for (const edit of edits) {
    for (const sale of without(edit.wanted, edit.sales ?? [])) {
      const jobId = jobs.get(sale.id) ?? null;
      byJob.set(jobId, [...(byJob.get(jobId) ?? []), planSale(edit, sale, timeZone, +now)]);
    }
  }
  await endSales(tx, ended);
  for (const [jobId, sales] of byJob) {
    await addSales(tx, jobId, sales);
    const lastEnd = new Date(Math.max(...sales.map(({ endsAt }) => +endsAt)));
    await tx`UPDATE price_jobs SET ends_at = ${lastEnd} WHERE id = ${jobId} AND ends_at < ${lastEnd}`;
  }
}
