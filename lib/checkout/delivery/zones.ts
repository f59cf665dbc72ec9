import { hash } from "node:crypto";
import { z } from "zod";
import type { Queryable, Sql } from "@/db/client";
import { orm } from "@/db/orm";
import { deliveryZones } from "@/db/schema/checkout";
import { transaction } from "@/db/transaction";
import { typedText, wholeNumber } from "@/lib/platform/http/fields";
import { Problem } from "@/lib/platform/http/problem";
import { MAX_PRICE } from "@/lib/pricing/money";
import { MAX_LENGTH } from "../cart/limits";
import { countryCode } from "./countries";
import { type Method, PERCENT, type Zone } from "./quote";

const MAX_ZONES = 250;
const MAX_METHODS = 10;
const PERCENT_ERROR = "must be a number from 0 to 100, with up to four decimals";

// A browser rewrites line ends in a form's values, and the name must come back from checkout as it is.
const name = typedText(MAX_LENGTH.shippingMethod).regex(/^\P{Cc}*$/u, "must be one line");
const flag = z.boolean("must be true or false");

const method = z.strictObject({
  name,
  charge: wholeNumber(0, MAX_PRICE),
  freeFrom: wholeNumber(0, MAX_PRICE).nullable().default(null),
});

const zone = z.strictObject({
  name,
  countries: z.array(countryCode, "must be a list of country codes").transform((codes) => [...new Set(codes)]),
  methods: z
    .array(method, "must be a list of methods")
    .min(1, "must have at least one method")
    .max(MAX_METHODS, `must have at most ${MAX_METHODS} methods`)
    .refine((all) => new Set(all.map((each) => each.name)).size === all.length, "must each have a name of their own"),
  taxPercent: z
    .number(PERCENT_ERROR)
    .refine((percent) => percent <= 100 && /^\d+(\.\d{1,4})?$/.test(String(percent)), PERCENT_ERROR)
    .default(0),
  taxIncluded: flag.default(true),
  needsPostcode: flag.default(false),
  needsEmail: flag.default(false),
});

/** A zone as the admin writes it, with its tax in percent. */
export type ZoneFields = z.output<typeof zone>;

export const zonesRequest = z.strictObject({
  zones: z.array(zone, "must be a list of zones").max(MAX_ZONES, `must have at most ${MAX_ZONES} zones`),
  version: z.string().optional(),
});

export interface ZoneList {
  zones: ZoneFields[];
  /** Sent back with an edit, it keeps that edit from replacing one that its sender has not seen. */
  version: string;
}

export async function readZones(sql: Queryable): Promise<Zone[]> {
  const rows = await orm(sql).select().from(deliveryZones).orderBy(deliveryZones.position);
  return rows.map(({ position: _, methods, ...row }) => ({ ...row, methods: methods as Method[] }));
}

export async function listZones(sql: Queryable): Promise<ZoneList> {
  const zones = (await readZones(sql)).map(({ taxRate, ...row }) => ({ ...row, taxPercent: taxRate / PERCENT }));
  return { zones, version: hash("sha256", JSON.stringify(zones)).slice(0, 16) };
}

/** Replaces all zones at once, so that a country can move between two. */
export function saveZones(writer: Sql, { zones, version }: z.output<typeof zonesRequest>): Promise<ZoneList> {
  return transaction(writer, async (tx) => {
    refuseOverlap(zones);
    // This keeps out other editors, and no checkout.
    await tx`LOCK delivery_zones IN SHARE ROW EXCLUSIVE MODE`;
    const before = await listZones(tx);
    await orm(tx).delete(deliveryZones);
    const rows = zones.map(({ taxPercent, ...row }, position) => ({
      ...row,
      position,
      taxRate: Math.round(taxPercent * PERCENT),
    }));
    if (rows.length > 0) await orm(tx).insert(deliveryZones).values(rows);
    const after = await listZones(tx);
    if (version !== undefined && version !== before.version && after.version !== before.version) {
      throw new Problem(409, "Not saved: the zones were changed elsewhere after you read them. Load them again.");
    }
    return after;
  });
}

function refuseOverlap(zones: ZoneFields[]): void {
  const owners = new Map<string, string>();
  for (const { name, countries } of zones) {
    for (const place of countries.length > 0 ? countries : ["the rest of the world"]) {
      const other = owners.get(place);
      if (other)
        throw new Problem(422, `The zones “${other}” and “${name}” both have ${place}. It can be in only one.`);
      owners.set(place, name);
    }
  }
}
