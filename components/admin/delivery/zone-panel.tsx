import type { ReactNode } from "react";
import type { Country } from "@/lib/checkout/delivery/countries";
import { currency } from "@/lib/pricing/currency";
import { Button } from "../controls";
import { Check, Field, FieldProblem } from "../form/fields";
import { NEW_METHOD, type TypedZone, type ZonesState } from "./typed-zone";
import "./delivery.css";

const TAX_IS = { true: "Included in prices", false: "Added at checkout" };

export function ZonePanel({ form, at, countries }: { form: ZonesState; at: number; countries: Country[] }): ReactNode {
  const { zones } = form.values;
  const zone = zones[at] as TypedZone;
  const path = `zones.${at}`;
  const taken = new Set(zones.toSpliced(at, 1).flatMap((other) => other.countries));
  const chosen = zone.countries.map((code) => countries.find((country) => country.code === code)?.name ?? code);
  return (
    <section className="panel stack" aria-label={zone.name || "New zone"} data-subject={zone.name}>
      <div className="zone-fields">
        <Field name={`${path}.name`} label="Zone name" required />
        <Field name={`${path}.taxPercent`} label="Tax rate, in percent" inputMode="decimal" required />
        <Field name={`${path}.taxIncluded`} label="The tax is" options={TAX_IS} />
        <Button kind="danger" onClick={() => form.set("zones", zones.toSpliced(at, 1))}>
          Remove zone
        </Button>
      </div>
      <details className="zone-countries">
        <summary>
          <b>Countries:</b> {chosen.join(", ") || "all that are in no other zone"}
        </summary>
        <div>
          {countries.map(({ code, name }) => (
            <Check key={code} name={`${path}.countries`} value={code} label={name} disabled={taken.has(code)} />
          ))}
        </div>
      </details>
      <Methods form={form} path={`${path}.methods`} methods={zone.methods} />
      <div className="row">
        <Check name={`${path}.needsPostcode`} label="Require a postcode" />
        <Check name={`${path}.needsEmail`} label="Require an e-mail address" />
      </div>
    </section>
  );
}

function Methods({ form, path, methods }: { form: ZonesState; path: string } & Pick<TypedZone, "methods">): ReactNode {
  const { code } = currency();
  return (
    <fieldset className="stack" name={path}>
      <legend>Methods</legend>
      {[...methods.keys()].map((at) => (
        <div key={at} className="zone-fields">
          <Field name={`${path}.${at}.name`} label="Method name" required />
          <Field name={`${path}.${at}.charge`} label={`Charge, in ${code}`} inputMode="decimal" required />
          <Field
            name={`${path}.${at}.freeFrom`}
            label={`Free from, in ${code}`}
            inputMode="decimal"
            placeholder="Never"
          />
          <Button kind="quiet" disabled={methods.length === 1} onClick={() => form.set(path, methods.toSpliced(at, 1))}>
            Remove method
          </Button>
        </div>
      ))}
      <FieldProblem name={path} />
      <div>
        <Button onClick={() => form.set(path, [...methods, NEW_METHOD])}>Add a method</Button>
      </div>
    </fieldset>
  );
}
