import { Temporal } from "temporal-polyfill";

/** The end of a sale that was given none. It runs until it is cancelled or replaced. */
export const OPEN_END = new Date("2100-01-01T00:00:00Z");

/** A date with no time of day starts at its first moment, and ends after its last. */
export type Edge = "start" | "end";

const ISO = /^\d{4}-\d\d-\d\d(?<time>[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?<offset>Z|[+-]\d\d(?::?\d\d)?)?)?$/i;
const NOT_A_DATE = "is not a date; write it like 2027-01-31 or 2027-01-31T18:00";

/** An ISO 8601 date or time, in `timeZone` unless it has an offset. A string in return says what is wrong with it. */
export function readMoment(text: string, edge: Edge, timeZone: string): Date | string {
  const parts = ISO.exec(text)?.groups;
  if (!parts) return NOT_A_DATE;
  const capped = (moment: { epochMilliseconds: number }): Date =>
    new Date(Math.min(Math.max(moment.epochMilliseconds, 0), OPEN_END.getTime()));
  try {
    if (parts.offset) return capped(Temporal.Instant.from(text));
    if (!parts.time) {
      const day = Temporal.PlainDate.from(text).add({ days: edge === "end" ? 1 : 0 });
      return capped(day.toZonedDateTime(timeZone));
    }
    const time = Temporal.PlainDateTime.from(text);
    const earlier = time.toZonedDateTime(timeZone, { disambiguation: "earlier" });
    if (earlier.equals(time.toZonedDateTime(timeZone, { disambiguation: "later" }))) return capped(earlier);
    return `falls in a clock change in ${timeZone}; add its offset from UTC`;
  } catch {
    return NOT_A_DATE;
  }
}

/** To the second, on the shop's clock and with its offset: 2027-01-31T18:00:00+07:00. */
export function writeMoment(moment: Date, timeZone: string): string {
  return Temporal.Instant.fromEpochMilliseconds(moment.getTime()).toString({ timeZone, smallestUnit: "second" });
}
