import type { ZoneFields } from "@/lib/checkout/delivery/zones";
import { toDecimal } from "@/lib/pricing/money";
import { readAmount } from "@/lib/spreadsheets/amount";
import { Unreadable } from "@/lib/spreadsheets/report";
import type { FormState } from "../form/use-form";

/** A zone as the form holds it, with what is typed or chosen as text. */
export interface TypedZone extends Omit<ZoneFields, "methods" | "taxPercent" | "taxIncluded"> {
  methods: (typeof NEW_METHOD)[];
  taxPercent: string;
  taxIncluded: string;
}

export type ZonesState = FormState<{ zones: TypedZone[]; version: string }>;

export const NEW_METHOD = { name: "", charge: "", freeFrom: "" };

export const NEW_ZONE: TypedZone = {
  name: "",
  countries: [],
  methods: [{ ...NEW_METHOD, name: "Standard" }],
  taxPercent: "0",
  taxIncluded: "true",
  needsPostcode: true,
  needsEmail: true,
};

export function toTyped(zone: ZoneFields): TypedZone {
  return {
    ...zone,
    taxPercent: String(zone.taxPercent),
    taxIncluded: String(zone.taxIncluded),
    methods: zone.methods.map(({ name, charge, freeFrom }) => ({
      name,
      charge: toDecimal(charge),
      freeFrom: freeFrom === null ? "" : toDecimal(freeFrom),
    })),
  };
}

function readTaxRate(text: string): number {
  const percent = /^(\d+(?:[.,]\d+)?) ?%?$/.exec(text)?.[1];
  if (!percent) throw new Unreadable(text, "is not a tax rate like 20 or 8.875");
  return Number(percent.replace(",", "."));
}

export function typedZones({ values, read }: ZonesState): ZoneFields[] {
  return values.zones.map((zone, at) => ({
    ...zone,
    taxPercent: read(`zones.${at}.taxPercent`, readTaxRate),
    taxIncluded: zone.taxIncluded === "true",
    methods: zone.methods.map(({ name }, method) => ({
      name,
      charge: read(`zones.${at}.methods.${method}.charge`, readAmount),
      freeFrom: read(`zones.${at}.methods.${method}.freeFrom`, (text) => (text ? readAmount(text) : null)),
    })),
  }));
}
