import { Temporal } from "temporal-polyfill";
import { z } from "zod";
import { PAYMENT_STATUSES, STATUSES } from "@/lib/checkout/orders/read";
import { typedText, wholeNumber } from "@/lib/platform/http/fields";
import { MAX_ID, parseInput } from "@/lib/platform/http/parse";
import { badField } from "@/lib/platform/http/problem";
import { queryParam } from "@/lib/platform/http/query";

export const MAX_QUERY_LENGTH = 254;
/** A longer period is summed as a whole. */
const MAX_DAYS = 366;

const oneOf = <Value extends string>(values: readonly Value[]) =>
  z.enum(values, `must be one of ${values.join(", ")}`).optional();
const day = z.iso
  .date({ error: "must be a date, such as 2027-01-31", abort: true })
  .refine((date) => date >= "1970" && date < "9999", "must be in a year from 1970 to 9998")
  .optional();

const orderQuery = z.object({
  q: typedText(MAX_QUERY_LENGTH, 0).optional(),
  status: oneOf([...STATUSES, ...PAYMENT_STATUSES]),
  paymentStatus: oneOf(PAYMENT_STATUSES),
  from: day,
  to: day,
  before: wholeNumber(1, MAX_ID).optional(),
  after: wholeNumber(0, MAX_ID).optional(),
});

export interface Period {
  since: Date;
  /** The first moment after it. */
  until: Date;
  /** Its days, unless it has no first day or too many. */
  days?: { date: string; start: Date }[];
}

export const ALL_TIME: Period = { since: new Date("1900-01-01"), until: new Date("9999-12-31") };

export type OrderQuery = z.output<typeof orderQuery> & { period?: Period };

/** What the request being answered asks for. */
export function requestedOrders(timeZone: string): OrderQuery {
  const given = Object.keys(orderQuery.shape).map((name) => [name, queryParam(name) || undefined]);
  const query = parseInput(orderQuery, Object.fromEntries(given));
  return { ...query, period: periodOf(query, timeZone) };
}

/** From the start of one day to the end of another. Each day's start is looked up, since a day may have 23 or 25 hours. */
export function periodOf({ from, to }: OrderQuery, timeZone: string): Period | undefined {
  if (!from && !to) return undefined;
  if (from && to && to < from) throw badField(400, "to", `must not be before the first day, ${from}`);
  const startOf = (date: Temporal.PlainDate): Date => new Date(date.toZonedDateTime(timeZone).epochMilliseconds);
  const last = to ? Temporal.PlainDate.from(to) : Temporal.Now.plainDateISO(timeZone);
  const until = to ? startOf(last.add({ days: 1 })) : ALL_TIME.until;
  if (!from) return { ...ALL_TIME, until };
  const first = Temporal.PlainDate.from(from);
  const length = first.until(last).days + 1;
  const dates = length > MAX_DAYS ? undefined : Array.from({ length }, (_, days) => first.add({ days }));
  return { since: startOf(first), until, days: dates?.map((date) => ({ date: `${date}`, start: startOf(date) })) };
}

/** The periods that are a tap away. */
export function namedPeriods(timeZone: string): [name: string, days: { from: string; to: string }][] {
  const today = Temporal.Now.plainDateISO(timeZone);
  const [yesterday, first] = [today.subtract({ days: 1 }), today.with({ day: 1 })];
  return Object.entries({
    Today: [today, today],
    Yesterday: [yesterday, yesterday],
    "This month": [first, today],
    "Last month": [first.subtract({ months: 1 }), first.subtract({ days: 1 })],
  }).map(([name, [from, to]]) => [name, { from: `${from}`, to: `${to}` }]);
}
