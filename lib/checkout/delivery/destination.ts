import { quote as quoted } from "@/lib/platform/http/parse";
import { badField, badFields, type FieldError } from "@/lib/platform/http/problem";
import type { Draft } from "../cart/draft";
import type { Delivery } from "../orders/delivery";
import { COUNTRIES, countryName } from "./countries";
import { type Choice, type Zone, zoneOf } from "./quote";

const costsMore = ({ taxRate, methods }: Zone): boolean => taxRate > 0 || methods.some(({ charge }) => charge > 0);

/** The zone that takes an order. A request needs no country for as long as no zone has a charge or a tax. */
export function requireZone(zones: Zone[], country: string | undefined): Zone | undefined {
  if (zones.length === 0 || (!country && !zones.some(costsMore))) return undefined;
  if (!country) throw badField(400, "country", "is needed to work out delivery and tax");
  const zone = zoneOf(zones, country);
  if (zone) return zone;
  throw badField(400, "country", `the shop does not deliver to ${countryName(country, "en")}`);
}

/** The fields that a zone needs, and that are empty. */
export function missingFields(zone: Zone | undefined, given: Pick<Delivery, "email" | "postcode">): FieldError[] {
  const needs = { email: zone?.needsEmail, postcode: zone?.needsPostcode };
  return (["email", "postcode"] as const)
    .filter((field) => needs[field] && !given[field])
    .map((field) => ({ field, message: "is needed for this country" }));
}

/** Refuses an order that cannot be delivered as it asks, or that lacks what its zone needs. */
export function checkDestination(zones: Zone[], request: Delivery & { shippingMethod?: string }): Zone | undefined {
  const zone = requireZone(zones, request.country);
  if (!zone) return undefined;
  const names = zone.methods.map(({ name }) => name);
  const errors = missingFields(zone, request);
  if (request.shippingMethod && !names.includes(request.shippingMethod)) {
    errors.push({ field: "shippingMethod", message: `must be one of ${names.map(quoted).join(", ")}` });
  }
  if (errors.length > 0) throw badFields(400, errors);
  return zone;
}

export function servedCountries(zones: Zone[]): string[] {
  return COUNTRIES.filter((country) => zoneOf(zones, country));
}

/** What a form starts with. A saved country that the shop does not serve gives way to none, and never to another. */
export function initialChoice(zones: Zone[], { values }: Draft): Choice {
  const country = values.country || zones[0]?.countries[0] || "";
  return {
    country: servedCountries(zones).includes(country) ? country : "",
    shippingMethod: values.shippingMethod ?? "",
  };
}
