// These claims hold however slow the machine is. The exact figures, and the other lessons, are in
// experiments.release.test.ts.
import { expect, test } from "vitest";
import { lesson, SLOW } from "./course";

test(
  "lesson 10: a forgotten tag leaves stale cards, and derived tags leave none for the fewest loads",
  SLOW,
  async () => {
    const { ways } = await lesson(10, "forgotten-tag");
    const { forgotten, tables, rows, derived } = ways;
    expect(forgotten.stale).toBeGreaterThan(0);
    expect([tables.stale, rows.stale, derived.stale]).toEqual([0, 0, 0]);
    expect(derived.loads).toBeLessThan(rows.loads);
    expect(rows.loads).toBeLessThan(tables.loads);
  },
);
