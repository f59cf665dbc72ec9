import type { ComponentProps, ReactNode } from "react";
import type { Country } from "@/lib/checkout/delivery/countries";
import { currency } from "@/lib/pricing/currency";
import { NEW_METHOD, type TypedMethod, type TypedZone } from "./typed-zone";
import "./delivery.css";

interface Props {
  zone: TypedZone;
  countries: Country[];
  /** The countries that are in any zone. */
  taken: Set<string>;
  onChange(change: Partial<TypedZone>): void;
  onRemove(): void;
}

export function ZonePanel(props: Props): ReactNode {
  const { zone, onChange, onRemove } = props;
  const need = (name: "needsPostcode" | "needsEmail", label: string): ReactNode => (
    <label className="check">
      <input type="checkbox" checked={zone[name]} onChange={({ target }) => onChange({ [name]: target.checked })} />
      {label}
    </label>
  );
  return (
    <section className="panel stack" aria-label={zone.name || "New zone"}>
      <div className="zone-fields">
        <TextField label="Zone name" value={zone.name} onText={(name) => onChange({ name })} />
        <TextField
          label="Tax rate, in percent"
          inputMode="decimal"
          value={zone.taxPercent}
          onText={(taxPercent) => onChange({ taxPercent })}
        />
        <label className="field">
          <span>The tax is</span>
          <select
            value={String(zone.taxIncluded)}
            onChange={({ target }) => onChange({ taxIncluded: target.value === "true" })}
          >
            <option value="true">Included in prices</option>
            <option value="false">Added at checkout</option>
          </select>
        </label>
        <button className="button danger" type="button" onClick={onRemove}>
          Remove zone
        </button>
      </div>
      <Countries {...props} />
      <Methods methods={zone.methods} onChange={(methods) => onChange({ methods })} />
      <div className="row">
        {need("needsPostcode", "Require a postcode")}
        {need("needsEmail", "Require an e-mail address")}
      </div>
    </section>
  );
}

function Countries({ zone, countries, taken, onChange }: Props): ReactNode {
  const chosen = zone.countries.map((code) => countries.find((country) => country.code === code)?.name ?? code);
  const toggle = (code: string, on: boolean): void =>
    onChange({ countries: on ? [...zone.countries, code] : zone.countries.filter((other) => other !== code) });
  return (
    <details className="zone-countries">
      <summary>
        <b>Countries:</b> {chosen.join(", ") || "all that are in no other zone"}
      </summary>
      <div>
        {countries.map(({ code, name }) => {
          const isOurs = zone.countries.includes(code);
          return (
            <label key={code} className="check">
              <input
                type="checkbox"
                checked={isOurs}
                disabled={!isOurs && taken.has(code)}
                onChange={({ target }) => toggle(code, target.checked)}
              />
              {name}
            </label>
          );
        })}
      </div>
    </details>
  );
}

function Methods({ methods, onChange }: { methods: TypedMethod[]; onChange(methods: TypedMethod[]): void }): ReactNode {
  const { code } = currency();
  return (
    <fieldset className="stack">
      <legend>Methods</legend>
      {methods.map((method, at) => {
        const bind = (field: keyof TypedMethod): Pick<TextFieldProps, "value" | "onText"> => ({
          value: method[field],
          onText: (text) => onChange(methods.with(at, { ...method, [field]: text })),
        });
        return (
          <div key={at} className="zone-fields">
            <TextField label="Method name" {...bind("name")} />
            <TextField label={`Charge, in ${code}`} inputMode="decimal" {...bind("charge")} />
            <TextField
              label={`Free from, in ${code}`}
              inputMode="decimal"
              placeholder="Never"
              required={false}
              {...bind("freeFrom")}
            />
            <button
              className="button quiet"
              type="button"
              disabled={methods.length === 1}
              onClick={() => onChange(methods.toSpliced(at, 1))}
            >
              Remove method
            </button>
          </div>
        );
      })}
      <div>
        <button className="button small" type="button" onClick={() => onChange([...methods, NEW_METHOD])}>
          Add a method
        </button>
      </div>
    </fieldset>
  );
}

type TextFieldProps = ComponentProps<"input"> & { label: string; onText(text: string): void };

function TextField({ label, onText, ...input }: TextFieldProps): ReactNode {
  return (
    <label className="field">
      <span>{label}</span>
      <input required autoComplete="off" onChange={({ target }) => onText(target.value)} {...input} />
    </label>
  );
}
