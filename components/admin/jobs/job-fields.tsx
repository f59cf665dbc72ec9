import type { ReactNode } from "react";
import { money } from "@/lib/price-jobs/describe";
import type { VariantOption } from "@/lib/price-jobs/options";
import { currency, scaleFromDong } from "@/lib/pricing/currency";
import type { Option } from "../controls";
import { Check, Field } from "../form/fields";
import { FILE_TYPES } from "../preview";
import type { JobState } from "./job-request";

const CHOICES = {
  by: { category: "By category", search: "By search", skus: "By SKU", ids: "By id", all: "All", file: "From a file" },
  direction: { lower: "Lower", raise: "Raise", set: "Set a price" },
};
const STEPS_IN_DONG = [100, 500, 1000, 5000, 10_000];
const LIST_HINT = "One a line, or with commas between.";
const FILE_HINT =
  "CSV, TSV or .xlsx with a SKU and a price column. Shopify, WooCommerce and Merchant files work as they are.";

interface ProductProps {
  form: JobState;
  categories: Option[];
  options: VariantOption[];
}

export function ProductFields({ form, categories, options }: ProductProps): ReactNode {
  const { by } = form.values;
  return (
    <fieldset className="stack">
      <legend>Products</legend>
      <Choices form={form} name="by" />
      {by === "category" && <Field name={by} label="Category" options={categories} placeholder="Choose…" required />}
      {by === "search" && <Field name={by} label="Words in the name" maxLength={100} placeholder="den long" required />}
      {by === "skus" && <Field name={by} label="SKUs" rows={4} hint={LIST_HINT} required />}
      {by === "ids" && <Field name={by} label="Ids" rows={4} hint={LIST_HINT} required />}
      {by === "all" && <p className="muted small">Every product that is not archived.</p>}
      {by === "file" && (
        <Field name={by} label="Price file" type="file" accept={FILE_TYPES} hint={FILE_HINT} required />
      )}
      {by !== "file" && options.length > 0 && <OptionFields form={form} options={options} />}
    </fieldset>
  );
}

function OptionFields({ form: { values, set }, options }: Omit<ProductProps, "categories">): ReactNode {
  const chosen = options.find(({ name }) => name === values.option);
  return (
    <>
      <Field
        name="option"
        label="Variants"
        options={options.map(({ name }) => [name, `By ${name}`])}
        placeholder="Every variant"
        onChange={({ target }) => {
          set("option", (target as HTMLSelectElement).value);
          set("optionValues", []);
        }}
      />
      {chosen && (
        <fieldset className="row" aria-label={chosen.name}>
          {chosen.values.map((value) => (
            <Check key={value} name="optionValues" value={value} label={value} />
          ))}
        </fieldset>
      )}
    </>
  );
}

export function ChangeFields({ form }: { form: JobState }): ReactNode {
  const { code, decimals } = currency();
  const isRelative = form.values.direction !== "set";
  const steps = [...new Set([1, ...STEPS_IN_DONG.map(scaleFromDong)])].map((step): Option => [step, money(step)]);
  steps.push(["ending", "Price with an ending…"]);
  const endingHint = `Such as ${decimals > 0 ? ".99" : money(scaleFromDong(9000))}. A change of 0 percent only rounds.`;
  return (
    <fieldset className="stack">
      <legend>Change</legend>
      <Choices form={form} name="direction" />
      <div className="columns">
        <Field name="size" label={isRelative ? "By how much" : `New price, in ${code}`} inputMode="decimal" required />
        {isRelative && <Field name="unit" label="Unit" options={{ percent: "percent", amount: code }} />}
      </div>
      {isRelative && <Field name="roundTo" label="Round to the nearest" options={steps} />}
      {isRelative && form.values.roundTo === "ending" && (
        <Field name="ending" label="Ending" inputMode="decimal" hint={endingHint} required />
      )}
    </fieldset>
  );
}

/** Radio buttons, drawn as a row of pills. */
function Choices({ form: { values, set }, name }: { form: JobState; name: keyof typeof CHOICES }): ReactNode {
  return (
    <div className="job-choices">
      {Object.entries(CHOICES[name]).map(([value, label]) => (
        <label key={value}>
          <input
            type="radio"
            name={name}
            value={value}
            checked={value === values[name]}
            onChange={() => set(name, value)}
          />
          {label}
        </label>
      ))}
    </div>
  );
}
