import { test } from "vitest";
import { expectLoadsBorne, expectPromisesKept } from "./drill";

test("the promises hold when Redis goes back in time, and when an origin wakes up", () =>
  expectPromisesKept("oneRedis", /old snapshot|thawed/));

test("no shopper fails under a flood of unknown URLs", () => expectLoadsBorne(/unknown URLs/));
