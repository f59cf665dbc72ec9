import { eq } from "drizzle-orm";
import { z } from "zod";
import type { Sql } from "@/db/client";
import { isAnyOf } from "@/db/orm";
import { orders } from "@/db/schema/checkout";
import {
  ORDERS_A_PAGE,
  type Order,
  type OrderPage,
  PAYMENT_STATUSES,
  STATUSES,
  selectOrders,
} from "@/lib/checkout/orders/read";
import { typedText, wholeNumber } from "@/lib/platform/http/fields";
import { MAX_ID, parseInput } from "@/lib/platform/http/parse";
import { queryParam } from "@/lib/platform/http/query";

export const MAX_QUERY_LENGTH = 254;
/** A longer name is found by its first words. */
const MAX_WORDS = 6;
/** These last digits are the same whether a phone number starts with its country's code or with 0. */
const NATIONAL_DIGITS = 9;

const oneOf = <Value extends string>(values: readonly Value[]) =>
  z.enum(values, `must be one of ${values.join(", ")}`).optional();

const orderQuery = z.object({
  q: typedText(MAX_QUERY_LENGTH, 0).optional(),
  status: oneOf([...STATUSES, ...PAYMENT_STATUSES]),
  paymentStatus: oneOf(PAYMENT_STATUSES),
  before: wholeNumber(1, MAX_ID).optional(),
  after: wholeNumber(0, MAX_ID).optional(),
});

export type OrderQuery = z.output<typeof orderQuery>;

export interface FoundOrders extends OrderPage {
  /** The `after` of the page of newer orders, or null on the first. */
  previous: number | null;
}

/** What the request being answered asks for. */
export function requestedOrders(): OrderQuery {
  const given = Object.keys(orderQuery.shape).map((name) => [name, queryParam(name) || undefined]);
  return parseInput(orderQuery, Object.fromEntries(given));
}

/** A page of orders, newest first. The order whose number was typed leads the first page, however old it is. */
export async function findOrders(sql: Sql, query: OrderQuery, size = ORDERS_A_PAGE): Promise<FoundOrders> {
  const { q = "", before = MAX_ID + 1, after } = query;
  const states = statesOf(query);
  const indexed = states.filter((state) => !state.endsWith("disputed"));
  const pattern = await patternOf(sql, q);
  const number = Number(/^#?\s*([1-9]\d{0,8})$/.exec(q)?.[1] ?? 0);
  async function idsPast(start: number, step: 1 | -1, count: number): Promise<number[]> {
    if (!pattern) return [];
    // The index knows nothing of disputes. They are few, so those orders are taken out of its answer and matched apart.
    const [{ ids }] = await sql<[{ ids: number[] }]>`
      WITH disputed AS (
        SELECT *, order_status(cancelled_at, shipped_at) AS status FROM orders WHERE dispute IN ('open', 'lost')
      ), found AS (
        SELECT unnest(find_orders(
          ${pattern}, ${indexed}, ${start}, ${step}, ${count + 1} + (SELECT count(*)::int FROM disputed)
        )) AS id WHERE ${indexed.length > 0}
        EXCEPT SELECT id FROM disputed
        UNION SELECT id FROM disputed
        WHERE status || ' disputed' = ANY(${states}) AND sign(id - ${start}::bigint) = ${step}
          AND order_keys(id, name, email, phone, cancelled_at, shipped_at, paid_at, refunded, total)
            @@ format(${pattern}, concat_ws(' ', id >> 14, status, payment_status(paid_at, refunded, total), ''))::tsquery
      )
      SELECT ARRAY(SELECT id FROM found WHERE id <> ${number} ORDER BY id * ${step} LIMIT ${count}) AS ids`;
    return ids;
  }

  const isBackwards = after !== undefined;
  const found = await (isBackwards ? idsPast(after, 1, size + 1) : idsPast(before, -1, size + 1));
  const hasMore = found.length > size;
  // Going back ends on the first page itself, which is full and starts at the newest order.
  if (isBackwards && !hasMore) return findOrders(sql, { ...query, before: undefined, after: undefined }, size);
  const page = await selectOrders(sql, isAnyOf(orders.id, found.slice(0, size)), size);
  const isFirst = !isBackwards && query.before === undefined;
  const numbered = isFirst && number ? await selectOrders(sql, eq(orders.id, number), 1) : [];
  return {
    orders: [...numbered.filter((order) => states.includes(`${order.status} ${order.paymentStatus}`)), ...page],
    next: ((isBackwards || hasMore) && page.at(-1)?.id) || null,
    previous: isFirst ? null : (page[0]?.id ?? before - 1),
  };
}

/** Every order that a query finds, a slice at a time. No connection is held between slices. */
export async function* allOrders(sql: Sql, query: OrderQuery): AsyncGenerator<Order[]> {
  let before: number | undefined;
  do {
    const { orders, next } = await findOrders(sql, { ...query, before, after: undefined }, 1000);
    if (orders.length > 0) yield orders;
    before = next ?? undefined;
  } while (before);
}

function statesOf({ status, paymentStatus }: OrderQuery): string[] {
  return STATUSES.flatMap((first) => PAYMENT_STATUSES.map((second) => [first, second]))
    .filter((state) => [status, paymentStatus].every((wanted) => !wanted || state.includes(wanted)))
    .map((state) => state.join(" "));
}

/** What to look for among the keys that `order_keys` makes in db/functions. Empty if nothing can match. */
async function patternOf(sql: Sql, q: string): Promise<string> {
  const key = (term: string): string => `'%1$s${term.replace(/['\\%]/g, "$&$&")}'`;
  const start = (term: string): string => `${key(term)}:*`;
  if (!q) return key("*");
  if (/^#\s*\d+$/.test(q)) return "";
  const number = q.normalize("NFKC").replace(/(?<=\d\W*)(ext|x|#)\W*\d+$/i, "");
  const digits = /[\p{L}@]/u.test(number) ? "" : number.replace(/\D/g, "");
  if (digits) {
    const [head, tail] = [digits.replace(/^0+/, ""), [...digits].reverse().slice(0, NATIONAL_DIGITS).join("")];
    const ends = digits.length < 4 ? [] : [start(`<${tail}`), ...(head.length < 3 ? [] : [start(`>${head}`)])];
    return [key(digits), ...ends].join(" | ");
  }
  const [{ lowered, words }] = await sql<[{ lowered: string; words: string[] }]>`
    SELECT lower(${q}) AS lowered, string_to_array(search_fold(${q}), ' ') AS words`;
  if (/^\S+@\S*$/.test(q)) return start(`@${lowered}`);
  // Only the last word can be unfinished. One or two letters would start too many words to be of use.
  const isUnfinished = (word: string): boolean => word === words.at(-1) && Buffer.byteLength(word) > 2;
  return words
    .slice(0, MAX_WORDS)
    .map((word) => (isUnfinished(word) ? start(word) : key(word)))
    .join(" & ");
}
