import { eq } from "drizzle-orm";
import { z } from "zod";
import type { Queryable, Sql, Transaction } from "@/db/client";
import { orm } from "@/db/orm";
import { categories } from "@/db/schema/catalog";
import { discounts } from "@/db/schema/checkout";
import { transaction } from "@/db/transaction";
import { readShopSettings } from "@/lib/catalog/shop";
import type { Discount } from "@/lib/checkout/discounts/allot";
import { MAX_CODE_LENGTH, typedCode } from "@/lib/checkout/discounts/enter";
import { wholeNumber } from "@/lib/platform/http/fields";
import { MAX_ID, quote } from "@/lib/platform/http/parse";
import { badField, Problem } from "@/lib/platform/http/problem";
import { type Edge, readMoment } from "@/lib/pricing/moments";
import { MAX_PRICE } from "@/lib/pricing/money";
import { changedFields, conflict } from "../conflict";
import { type AdminDiscount, readDiscount } from "./read";

const PERCENT = "must be from 0.01 to 100, with at most two decimals";
const MOMENT = z.string("must be a date, such as 2027-01-31 or 2027-01-31T18:00").nullable();

/** Strict, because a misspelt limit would leave a code without one. Null takes a term away. */
const terms = z
  .strictObject({
    percent: z.number(PERCENT).min(0.01, PERCENT).max(100, PERCENT).multipleOf(0.01, PERCENT).nullable(),
    amount: wholeNumber(1, MAX_PRICE).nullable(),
    freeShipping: z.boolean("must be true or false"),
    minTotal: wholeNumber(0, MAX_PRICE).nullable(),
    categories: z.array(z.union([z.string(), z.int()]), "must be a list of slugs or ids").nullable(),
    startsAt: MOMENT,
    endsAt: MOMENT,
    maxUses: wholeNumber(1, MAX_ID).nullable(),
    oncePerShopper: z.boolean("must be true or false"),
  })
  .partial();

export type Terms = z.output<typeof terms>;

export const newDiscount = terms.extend({
  code: typedCode.regex(
    new RegExp(`^[\\p{L}\\p{N}_-]{1,${MAX_CODE_LENGTH}}$`, "u"),
    `must be 1 to ${MAX_CODE_LENGTH} letters, digits, hyphens or underscores`,
  ),
});

/** `was` has the terms as the editor saw them. The edit is refused if one has changed since. */
export const discountEdit = terms.extend({ was: z.record(z.string(), z.unknown()).optional() });

export async function addDiscount(sql: Sql, { code, ...given }: z.output<typeof newDiscount>): Promise<AdminDiscount> {
  const values = { code, ...(await toColumns(sql, given, {})) };
  const [added] = await orm(sql).insert(discounts).values(values).onConflictDoNothing().returning();
  if (!added) throw badField(409, "code", `There is already a code ${code}.`);
  return readDiscount(sql, added.id);
}

/** Orders keep what they were given, so an edit changes only those still to come. */
export function editDiscount(writer: Sql, id: number, edit: z.output<typeof discountEdit>): Promise<AdminDiscount> {
  const { was = {}, ...given } = edit;
  return transaction(writer, async (tx) => {
    const { stored, discount } = await lockDiscount(tx, id);
    const changed = changedFields(discount, was, given);
    if (changed.length > 0) throw conflict(changed, { discount });
    const values = { code: stored.code, ...(await toColumns(tx, given, stored)) };
    await orm(tx).update(discounts).set(values).where(eq(discounts.id, id));
    return readDiscount(tx, id);
  });
}

export function removeDiscount(writer: Sql, id: number): Promise<void> {
  return transaction(writer, async (tx) => {
    const { code, uses } = (await lockDiscount(tx, id)).discount;
    if (uses > 0) throw new Problem(409, `Orders have used ${code}, so it stays on the list. End it instead.`);
    await orm(tx).delete(discounts).where(eq(discounts.id, id));
  });
}

async function lockDiscount(tx: Transaction, id: number): Promise<{ stored: Discount; discount: AdminDiscount }> {
  const [stored] = await orm(tx).select().from(discounts).where(eq(discounts.id, id)).for("update");
  return { discount: await readDiscount(tx, id), stored: stored as Discount };
}

/** The columns that `given` sets, if they make sense together with those that are `stored`. */
async function toColumns(sql: Queryable, given: Terms, stored: Partial<Discount>): Promise<Partial<Discount>> {
  const { categories: named, startsAt, endsAt, ...plain } = given;
  const columns: Partial<Discount> = plain;
  if (named !== undefined) columns.categoryIds = named?.length ? await findCategories(sql, named) : null;
  if (startsAt !== undefined) columns.startsAt = await momentOf(sql, startsAt, "start");
  if (endsAt !== undefined) columns.endsAt = await momentOf(sql, endsAt, "end");
  const all = { ...stored, ...columns };
  if ([all.percent, all.amount, all.freeShipping].filter(Boolean).length !== 1) {
    throw new Problem(400, "A discount needs exactly one of percent, amount and freeShipping.");
  }
  if (all.startsAt && all.endsAt && all.endsAt <= all.startsAt)
    throw badField(400, "endsAt", "must be after the start");
  return columns;
}

async function findCategories(sql: Queryable, named: (string | number)[]): Promise<number[]> {
  const all = await orm(sql).select().from(categories);
  return named.map((name) => {
    const found = all.find(({ id, slug }) => name === id || name === slug);
    if (!found) throw badField(422, "categories", `There is no category ${quote(String(name))}.`);
    return found.id;
  });
}

async function momentOf(sql: Queryable, text: string | null, edge: Edge): Promise<Date | null> {
  if (!text) return null;
  if (text === "now") return (await sql<[{ now: Date }]>`SELECT now()`)[0].now;
  const moment = readMoment(text, edge, (await readShopSettings(sql)).timeZone);
  if (typeof moment === "string") throw badField(400, `${edge}sAt`, `${quote(text)} ${moment}`);
  return moment;
}
