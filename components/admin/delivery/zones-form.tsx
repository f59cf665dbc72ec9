"use client";

import type { ReactNode } from "react";
import type { Country } from "@/lib/checkout/delivery/countries";
import type { ZoneList } from "@/lib/checkout/delivery/zones";
import { callAdmin } from "../call";
import { Button } from "../controls";
import { Form, Submit } from "../form/form";
import { useForm } from "../form/use-form";
import { NEW_ZONE, toTyped, typedZones } from "./typed-zone";
import { ZonePanel } from "./zone-panel";

export function ZonesForm({ saved, countries }: { saved: ZoneList; countries: Country[] }): ReactNode {
  const form = useForm({ ...saved, zones: saved.zones.map(toTyped) });
  const { zones, version } = form.values;

  async function save(): Promise<void> {
    const body = { zones: typedZones(form), version };
    const list = await callAdmin<ZoneList>("/api/admin/delivery", { method: "PUT", body });
    const notice = "Saved. Orders that are already placed keep their own charges.";
    form.reset({ ...list, zones: list.zones.map(toTyped) }, notice);
  }

  return (
    <Form form={form} onSubmit={save}>
      <h1>Delivery and tax</h1>
      <p className="muted">
        {zones.length === 0
          ? "There are no zones, so the shop delivers anywhere, with no charge and no tax."
          : "The shop delivers only to these zones. Checkout starts with the first country of the first zone."}
      </p>
      {[...zones.keys()].map((at) => (
        <ZonePanel key={at} form={form} at={at} countries={countries} />
      ))}
      <Submit label="Save">
        <Button kind="" onClick={() => form.set("zones", [...zones, NEW_ZONE])}>
          Add a zone
        </Button>
      </Submit>
    </Form>
  );
}
