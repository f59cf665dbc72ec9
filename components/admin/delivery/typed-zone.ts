import type { ZoneFields } from "@/lib/checkout/delivery/zones";
import { toDecimal } from "@/lib/pricing/money";
import { readAmount } from "@/lib/spreadsheets/amount";
import { Unreadable } from "@/lib/spreadsheets/report";

export type TypedMethod = Record<"name" | "charge" | "freeFrom", string>;

/** A zone as the form holds it, with its numbers as text. */
export type TypedZone = Omit<ZoneFields, "methods" | "taxPercent"> & { methods: TypedMethod[]; taxPercent: string };

export const NEW_METHOD: TypedMethod = { name: "", charge: "", freeFrom: "" };

export const NEW_ZONE: TypedZone = {
  name: "",
  countries: [],
  methods: [{ ...NEW_METHOD, name: "Standard" }],
  taxPercent: "0",
  taxIncluded: true,
  needsPostcode: true,
  needsEmail: true,
};

export function toTyped({ methods, taxPercent, ...zone }: ZoneFields): TypedZone {
  return {
    ...zone,
    taxPercent: String(taxPercent),
    methods: methods.map(({ name, charge, freeFrom }) => ({
      name,
      charge: toDecimal(charge),
      freeFrom: freeFrom === null ? "" : toDecimal(freeFrom),
    })),
  };
}

export function fromTyped({ methods, taxPercent, ...zone }: TypedZone): ZoneFields {
  try {
    const percent = /^(\d+(?:[.,]\d+)?) ?%?$/.exec(taxPercent.trim())?.[1];
    if (!percent) throw new Unreadable(taxPercent, "is not a tax rate like 20 or 8.875");
    return {
      ...zone,
      taxPercent: Number(percent.replace(",", ".")),
      methods: methods.map(({ name, charge, freeFrom }) => ({
        name,
        charge: readAmount(charge),
        freeFrom: freeFrom.trim() ? readAmount(freeFrom) : null,
      })),
    };
  } catch (error) {
    throw error instanceof Unreadable ? new Error(`${zone.name}: “${error.value}” ${error.reason}.`) : error;
  }
}

const FIELD_NAMES: Record<string, string> = { name: "a name", methods: "the methods", taxPercent: "the tax rate" };

/** The API names a field as `zones.1.methods.0.name: `. */
export function withZoneNames(detail: string, zones: TypedZone[]): string {
  return detail.replace(
    /zones\.(\d+)[\w.]*\.(\w+):/g,
    (_, at: string, field: string) => `${zones[Number(at)]?.name}: ${FIELD_NAMES[field] ?? field}`,
  );
}
