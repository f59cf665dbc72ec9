import { AsyncLocalStorage, AsyncResource } from "node:async_hooks";
import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test } from "vitest";
import { pauseHooksWhenIdle } from "@/lib/origin/async-hooks";

test("work keeps its store while other work ends, and after a pause", async () => {
  const withHooks = pauseHooksWhenIdle();
  const storage = new AsyncLocalStorage();
  const seen = [];
  const work = (name, turns) =>
    withHooks(() =>
      storage.run(name, async () => {
        for (let turn = 0; turn < turns; turn++) await nextTurn();
        seen.push(storage.getStore());
      }),
    );
  await Promise.all([work("slow", 10), work("quick", 1)]);
  await work("at once", 3);
  await nextTurn();
  await work("after a pause", 3);
  expect(seen).toEqual(["quick", "slow", "at once", "after a pause"]);
});

test("while no work is under way, no storage is enabled", async () => {
  const withHooks = pauseHooksWhenIdle();
  const storage = new AsyncLocalStorage();
  let leftBehind: () => unknown;
  await withHooks(async () => {
    leftBehind = storage.run("render", () => AsyncResource.bind(() => storage.getStore()));
    expect(leftBehind()).toBe("render");
  });
  await nextTurn();
  expect(leftBehind()).toBe(Number.parseInt(process.versions.node, 10) < 24 ? undefined : "render");
});
