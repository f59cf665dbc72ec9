"use client";

import { type ReactNode, useState } from "react";
import type { Country } from "@/lib/checkout/delivery/countries";
import type { ZoneList } from "@/lib/checkout/delivery/zones";
import { ErrorNotice, useAction } from "../action";
import { callAdmin } from "../call";
import { Scripted } from "../scripted";
import { fromTyped, NEW_ZONE, type TypedZone, toTyped, withZoneNames } from "./typed-zone";
import { ZonePanel } from "./zone-panel";

export function ZonesForm({ saved, countries }: { saved: ZoneList; countries: Country[] }): ReactNode {
  const [version, setVersion] = useState(saved.version);
  const [zones, setZones] = useState(saved.zones.map(toTyped));
  const [isSaved, setSaved] = useState(false);
  const { run, busy, error } = useAction();
  const taken = new Set(zones.flatMap((zone) => zone.countries));

  function edit(next: TypedZone[]): void {
    setZones(next);
    setSaved(false);
  }

  async function save(): Promise<void> {
    const body = { zones: zones.map(fromTyped), version };
    const list = await callAdmin<ZoneList>("/api/admin/delivery", { method: "PUT", body }).catch((thrown: Error) => {
      throw Object.assign(thrown, { message: withZoneNames(thrown.message, zones) });
    });
    setVersion(list.version);
    setZones(list.zones.map(toTyped));
    setSaved(true);
  }

  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        run(save);
      }}
    >
      <h1>Delivery and tax</h1>
      <p className="muted">
        {zones.length === 0
          ? "There are no zones, so the shop delivers anywhere, with no charge and no tax."
          : "The shop delivers only to these zones. Checkout starts with the first country of the first zone."}
      </p>
      <Scripted busy={busy}>
        {zones.map((zone, at) => (
          <ZonePanel
            key={at}
            zone={zone}
            countries={countries}
            taken={taken}
            onChange={(change) => edit(zones.with(at, { ...zone, ...change }))}
            onRemove={() => edit(zones.toSpliced(at, 1))}
          />
        ))}
        <div className="row">
          <button className="button" type="button" onClick={() => edit([...zones, NEW_ZONE])}>
            Add a zone
          </button>
          <button className="button primary" type="submit">
            Save
          </button>
        </div>
      </Scripted>
      <ErrorNotice error={error} />
      {isSaved && !error && (
        <p className="notice good" role="status">
          Saved. Orders that are already placed keep their own charges.
        </p>
      )}
    </form>
  );
}
