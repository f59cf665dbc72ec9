import { type ReactNode, useState } from "react";
import { money } from "@/lib/price-jobs/describe";
import { currency, scaleFromDong } from "@/lib/pricing/currency";
import { Choices } from "./choices";

const DIRECTIONS = { lower: "Lower", raise: "Raise", set: "Set a price" };
const STEPS_IN_DONG = [100, 500, 1000, 5000, 10_000];

export function ChangeFields(): ReactNode {
  const [direction, setDirection] = useState<keyof typeof DIRECTIONS>("lower");
  const { code } = currency();
  return (
    <fieldset className="stack">
      <legend>Change</legend>
      <Choices name="direction" labels={DIRECTIONS} value={direction} onChange={setDirection} />
      <div className="columns">
        <label className="field">
          <span>{direction === "set" ? `New price, in ${code}` : "By how much"}</span>
          <input name="size" inputMode="decimal" autoComplete="off" required />
        </label>
        {direction !== "set" && (
          <label className="field">
            <span>Unit</span>
            <select name="unit">
              <option value="percent">percent</option>
              <option value="amount">{code}</option>
            </select>
          </label>
        )}
      </div>
      {direction !== "set" && (
        <label className="field">
          <span>Round to the nearest</span>
          <select name="roundTo" defaultValue={1}>
            {[...new Set([1, ...STEPS_IN_DONG.map(scaleFromDong)])].map((step) => (
              <option key={step} value={step}>
                {money(step)}
              </option>
            ))}
          </select>
        </label>
      )}
    </fieldset>
  );
}
