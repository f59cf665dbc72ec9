import { expect } from "vitest";
import { pick, STAGES } from "@/bench/drill/drill";
import { LOADS } from "@/bench/drill/loads";
import { drillOverload } from "@/bench/drill/overload";

/** Runs a stage of the drill, with all its faults or those that `only` picks. */
export async function expectPromisesKept(name: keyof typeof STAGES, only?: RegExp): Promise<void> {
  const report = await STAGES[name]({ holdMs: 1500, only });
  const { failures, rounds, writes, orders, control } = report ?? expect.unreachable();
  expect(failures).toEqual([]);
  expect(rounds.filter(({ prices }) => prices === 0)).toEqual([]);
  expect(Math.min(writes.app, writes.sql, orders)).toBeGreaterThan(0);
  // The checker catches plain cache-aside.
  if (name === "oneRedis") expect(control?.stale).toBeGreaterThan(0);
}

/** Puts the shop under every load, or those that `only` picks. */
export async function expectLoadsBorne(only?: RegExp): Promise<void> {
  const options = { holdMs: 1000, watchMs: 0, catalogSize: 2000, only };
  const rows = await drillOverload(options);
  expect(rows).not.toEqual([]);
  expect(rows.map(({ load, failed, harm }) => ({ load, failed, harm }))).toEqual(
    Object.keys(pick(LOADS, options)).map((load) => ({ load, failed: 0, harm: undefined })),
  );
  for (const { load, steps, answers } of rows.filter(({ load }) => load !== "No load")) {
    expect(steps.price.requests, load).toBeGreaterThan(0);
    expect(answers, load).not.toEqual({});
    expect(answers, load).not.toHaveProperty("500");
  }
}
