import { z } from "zod";
import { readBody } from "@/lib/platform/http/api";
import { MAX_ID, quote } from "@/lib/platform/http/parse";
import { badField } from "@/lib/platform/http/problem";
import { type Edge, readMoment } from "@/lib/pricing/moments";
import { MAX_PRICE } from "@/lib/pricing/money";
import { MAX_KEY_LENGTH, MAX_ROWS } from "@/lib/spreadsheets/limits";

/** An object with exactly one of these fields. Unlike a union, it can say what is wrong with that field. */
function oneOf<Shape extends z.ZodRawShape>(shape: Shape) {
  const message = `must have exactly one of ${Object.keys(shape).join(", ")}`;
  return z
    .strictObject(shape, { error: ({ code }) => (code === "invalid_type" ? message : undefined) })
    .partial()
    .refine((given) => Object.keys(given).length === 1, message);
}

const minorUnits = z.int("must be a whole number of minor units, such as đồng or cents").min(-MAX_PRICE).max(MAX_PRICE);
const time = z.string("must be a time like 2027-01-31T18:00").nullish();

const jobRequest = z.strictObject({
  select: oneOf({
    ids: z.array(z.int().min(1).max(MAX_ID)).min(1).max(MAX_ROWS),
    skus: z.array(z.string().max(MAX_KEY_LENGTH)).min(1).max(MAX_ROWS),
    category: z.string(),
    search: z.string().trim().min(1).max(100),
    all: z.literal(true),
  }),
  withOptions: z
    .record(
      z.string(),
      z.array(z.string(), 'must be a list, such as ["L"]').min(1, "needs at least one value").max(250),
    )
    .refine((given) => [1, 2, 3].includes(Object.keys(given).length), "must name one, two or three options")
    .nullish(),
  change: oneOf({ percent: z.number().min(-1000).max(100_000), amount: minorUnits, price: minorUnits }),
  roundTo: minorUnits.min(1).nullish(),
  ending: minorUnits.min(1).nullish(),
  startsAt: time,
  endsAt: time,
});

export type JobRequest = z.output<typeof jobRequest>;
export type Selection = JobRequest["select"];

const JSON_LIMIT = 8 * 2 ** 20;

/** Reads the body as JSON, whatever its Content-Type. */
export function readJobRequest(body: Buffer<ArrayBuffer>): Promise<JobRequest> {
  return readBody(new Response(body), jobRequest, JSON_LIMIT);
}

export interface Timing {
  /** Null is now. */
  startsAt: Date | null;
  /** Null makes a permanent change. */
  endsAt: Date | null;
  /** PostgreSQL's time, in epoch milliseconds. */
  now: number;
}

/** A start that has passed means now. */
export function readTiming(given: Pick<JobRequest, "startsAt" | "endsAt">, timeZone: string, now: number): Timing {
  function read(field: keyof typeof given, edge: Edge): Date | null {
    const text = given[field];
    if (typeof text !== "string") return null;
    const moment = readMoment(text, edge, timeZone);
    if (typeof moment === "string") throw badField(400, field, `${quote(text)} ${moment}.`);
    return moment;
  }
  const [start, endsAt] = [read("startsAt", "start"), read("endsAt", "end")];
  if (endsAt && +endsAt <= now) throw badField(422, "endsAt", "the sale's end has already passed.");
  if (endsAt && start && endsAt <= start) throw badField(422, "endsAt", "a sale must end after it starts.");
  return { startsAt: start && +start > now ? start : null, endsAt, now };
}
