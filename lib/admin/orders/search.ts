import { eq } from "drizzle-orm";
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
import { MAX_ID } from "@/lib/platform/http/parse";
import { ALL_TIME, type OrderQuery, type Period } from "./query";

/** A longer name is found by its first words. */
const MAX_WORDS = 6;
/** These last digits are the same whether a phone number starts with its country's code or with 0. */
const NATIONAL_DIGITS = 9;

export interface FoundOrders extends OrderPage {
  /** The `after` of the page of newer orders, or null on the first. */
  previous: number | null;
}

/** A query in the terms of the index. */
interface Search extends Period {
  pattern: string;
  states: string[];
  /** The order's number that was typed, or 0. */
  number: number;
  /** The ids of the period's orders lie between these. */
  low: number;
  high: number;
}

/** A page of orders, newest first. The order whose number was typed leads the first page, however old it is. */
export async function findOrders(sql: Sql, query: OrderQuery, size = ORDERS_A_PAGE): Promise<FoundOrders> {
  return readPage(sql, await prepareSearch(sql, query), query, size);
}

/** An export of some days adds up to their takings. */
export function exportOmitsCancelled({ period, status }: OrderQuery): boolean {
  return Boolean(period) && !STATUSES.some((chosen) => chosen === status);
}

/** Every order to export, a slice at a time. No connection is held between slices. */
export async function* allOrders(sql: Sql, query: OrderQuery): AsyncGenerator<Order[]> {
  const search = await prepareSearch(sql, query);
  if (exportOmitsCancelled(query)) search.states = search.states.filter((state) => !state.startsWith("cancelled"));
  let before: number | undefined;
  do {
    const { orders, next } = await readPage(sql, search, { before }, 1000);
    if (orders.length > 0) yield orders;
    before = next ?? undefined;
  } while (before);
}

/** The ids that a query finds, and the number that was typed, which the caller must still check. */
export async function allIds(sql: Sql, query: OrderQuery): Promise<number[]> {
  const search = await prepareSearch(sql, query);
  return [search.number, ...(await idsPast(sql, search, 0, 1, MAX_ID >> 1))];
}

async function prepareSearch(sql: Sql, query: OrderQuery): Promise<Search> {
  const { q = "", period } = query;
  const { since, until } = period ?? ALL_TIME;
  // With a bare `id`, PostgreSQL would walk the primary key from its end until it met the period.
  const [bounds] = period
    ? await sql<[Pick<Search, "low" | "high">]>`
        SELECT coalesce(min(id + 0), 0) AS low, coalesce(max(id + 0), 0) AS high
        FROM orders WHERE placed_at >= ${since} AND placed_at < ${until}`
    : [{ low: 0, high: MAX_ID }];
  const number = Number(/^#?\s*([1-9]\d{0,8})$/.exec(q)?.[1] ?? 0);
  return { pattern: await patternOf(sql, q), states: statesOf(query), number, since, until, ...bounds };
}

async function readPage(sql: Sql, search: Search, { before, after }: OrderQuery, size: number): Promise<FoundOrders> {
  const { number, states, since, until } = search;
  const isBackwards = after !== undefined;
  const found = await idsPast(sql, search, after ?? before ?? MAX_ID + 1, isBackwards ? 1 : -1, size + 1);
  const hasMore = found.length > size;
  // Going back ends on the first page itself, which is full and starts at the newest order.
  if (isBackwards && !hasMore) return readPage(sql, search, {}, size);
  const page = await selectOrders(sql, isAnyOf(orders.id, found.slice(0, size)), size);
  const isFirst = !isBackwards && before === undefined;
  const numbered = isFirst && number ? await selectOrders(sql, eq(orders.id, number), 1) : [];
  const isWanted = ({ status, paymentStatus, placedAt }: Order): boolean =>
    states.includes(`${status} ${paymentStatus}`) && placedAt >= since && placedAt < until;
  return {
    orders: [...numbered.filter(isWanted), ...page],
    next: ((isBackwards || hasMore) && page.at(-1)?.id) || null,
    previous: isFirst ? null : (page[0]?.id ?? (before ?? 1) - 1),
  };
}

async function idsPast(sql: Sql, search: Search, start: number, step: 1 | -1, count: number): Promise<number[]> {
  const { pattern, states, number, since, until, low, high } = search;
  if (!pattern) return [];
  const indexed = states.filter((state) => !state.endsWith("disputed"));
  const [first, stop] = step > 0 ? [Math.max(start, low - 1), high] : [Math.min(start, high + 1), low];
  // The index knows nothing of disputes. They are few, so those orders are taken out of its answer and matched apart.
  const [{ ids }] = await sql<[{ ids: number[] }]>`
    WITH disputed AS (
      SELECT *, order_status(cancelled_at, shipped_at) AS status FROM orders WHERE dispute IN ('open', 'lost')
    ), found AS (
      SELECT unnest(find_orders(
        ${pattern}, ${indexed}, ${first}, ${step}, ${count + 1} + (SELECT count(*)::int FROM disputed),
        ${since}, ${until}, ${stop}
      )) AS id WHERE ${indexed.length > 0}
      EXCEPT SELECT id FROM disputed
      UNION SELECT id FROM disputed
      WHERE status || ' disputed' = ANY(${states}) AND sign(id - ${start}::bigint) = ${step}
        AND placed_at >= ${since} AND placed_at < ${until}
        AND order_keys(id, name, email, phone, cancelled_at, shipped_at, paid_at, refunded, total)
          @@ format(${pattern}, concat_ws(' ', id >> 14, status, payment_status(paid_at, refunded, total), ''))::tsquery
    )
    SELECT ARRAY(SELECT id FROM found WHERE id <> ${number} ORDER BY id * ${step} LIMIT ${count}) AS ids`;
  return ids;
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
    const runs = digits.length < 4 ? [] : [start(`<${tail}`), ...(head.length < 3 ? [] : [start(`>${head}`)])];
    return [key(digits), ...runs].join(" | ");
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
