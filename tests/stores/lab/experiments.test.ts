// The other lessons are in experiments.release.test.ts.
import { expect, test } from "vitest";
import { lesson, SLOW } from "./course";

test(
  "lesson 10: a forgotten tag leaves stale cards, and derived tags leave none for the fewest loads",
  SLOW,
  async () => {
    const { ways } = await lesson(10, "forgotten-tag");
    expect(ways).toEqual({
      forgotten: { price: 1, stock: 50, stall: 0, loads: 51, stale: 10 },
      tables: { price: 100, stock: 100, stall: 100, loads: 300, stale: 0 },
      rows: { price: 1, stock: 50, stall: 10, loads: 61, stale: 0 },
      derived: { price: 1, stock: 0, stall: 10, loads: 11, stale: 0 },
    });
  },
);
