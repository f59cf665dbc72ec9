import { type ReactNode, useState } from "react";
import { dong } from "@/lib/admin/jobs/wording";
import { Choices } from "./choices";

const DIRECTIONS = { lower: "Lower", raise: "Raise", set: "Set a price" };
const STEPS = [100, 500, 1000, 5000, 10_000];

export function ChangeFields(): ReactNode {
  const [direction, setDirection] = useState<keyof typeof DIRECTIONS>("lower");
  return (
    <fieldset className="stack">
      <legend>Change</legend>
      <Choices name="direction" labels={DIRECTIONS} value={direction} onChange={setDirection} />
      <div className="columns">
        <label className="field">
          <span>{direction === "set" ? "New price, in đồng" : "By how much"}</span>
          <input name="size" inputMode="decimal" autoComplete="off" required />
        </label>
        {direction !== "set" && (
          <label className="field">
            <span>Unit</span>
            <select name="unit">
              <option value="percent">percent</option>
              <option value="amount">đồng</option>
            </select>
          </label>
        )}
      </div>
      {direction !== "set" && (
        <label className="field">
          <span>Round to the nearest</span>
          <select name="roundTo" defaultValue={1}>
            <option value={1}>đồng</option>
            {STEPS.map((step) => (
              <option key={step} value={step}>
                {dong(step)}
              </option>
            ))}
          </select>
        </label>
      )}
    </fieldset>
  );
}
