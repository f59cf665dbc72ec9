import { expect, test } from "vitest";
import { STAGES } from "@/bench/drill/drill";
import { LOADS } from "@/bench/drill/loads";
import { drillOverload } from "@/bench/drill/overload";

test.for(Object.entries(STAGES))(
  "the promises hold through every fault: %s",
  { timeout: 480_000 },
  async ([name, stage]) => {
    const { failures, rounds, writes, orders, control } = (await stage({ holdMs: 1500 })) ?? expect.unreachable();
    expect(failures).toEqual([]);
    expect(rounds.filter(({ prices }) => prices === 0)).toEqual([]);
    expect(Math.min(writes.app, writes.sql, orders)).toBeGreaterThan(0);
    // The checker catches plain cache-aside.
    if (name === "oneRedis") expect(control?.stale).toBeGreaterThan(0);
  },
);

test("no shopper fails under any load, and no load is harmed", { timeout: 480_000 }, async () => {
  const rows = await drillOverload({ holdMs: 1000, watchMs: 0, catalogSize: 2000 });
  expect(rows.map(({ load, failed, harm }) => ({ load, failed, harm }))).toEqual(
    Object.keys(LOADS).map((load) => ({ load, failed: 0, harm: undefined })),
  );
  for (const { load, steps, answers } of rows.slice(1)) {
    expect(steps.price.requests, load).toBeGreaterThan(0);
    expect(answers, load).not.toEqual({});
    expect(answers, load).not.toHaveProperty("500");
  }
});
