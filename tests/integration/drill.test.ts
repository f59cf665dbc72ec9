import { expect, test } from "vitest";
import { drillFailover, drillFaults } from "@/tools/bench/drill/drill";

test("the promises hold through every fault, and the checker catches plain cache-aside", async () => {
  const { failures, rounds, writes, orders, control } = await drillFaults(1500);
  expect(failures).toEqual([]);
  expect(rounds.filter(({ prices }) => prices === 0)).toEqual([]);
  expect(Math.min(writes.app, writes.sql, orders)).toBeGreaterThan(0);
  expect(control.stale).toBeGreaterThan(0);
}, 480_000);

test("and through a Sentinel failover", async () => {
  const { failures, total } = await drillFailover();
  expect(failures).toEqual([]);
  expect(total.prices).toBeGreaterThan(0);
}, 240_000);
