import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { openCache, range, useRedis } from "./harness.ts";

const { url } = await useRedis();
const OPTIONS = { ttlMs: 60_000, memoryBytes: 20_000 };
const derived =
  (value, more = {}) =>
  async () => ({ value, tags: ["a", "b"], ...more });

test("a value lasts until another process invalidates any of its tags", async () => {
  const namespace = randomUUID();
  const [reader, writer] = await Promise.all([openCache(url, { namespace }), openCache(url, { namespace })]);
  const memo = reader.memo(OPTIONS);
  await memo.fill("key", derived("old"));
  await writer.invalidate(["c"]);
  expect(memo.get("key")).toBe("old");
  await writer.invalidate(["b"]);
  expect(memo.get("key")).toBeUndefined();
});

test("a value is not kept if a tag was invalidated while it was being made", async () => {
  const cache = await openCache(url);
  const memo = cache.memo(OPTIONS);
  const { value } = await memo.fill("key", () => cache.invalidate(["b"]).then(derived("old")));
  expect([value, memo.get("key")]).toEqual(["old", undefined]);
});

test("nothing is given or kept while the cache is not trusted", async () => {
  const trust = { isFresh: true };
  const memo = (await openCache(url, { trust })).memo(OPTIONS);
  await memo.fill("before", derived(1));
  trust.isFresh = false;
  await memo.fill("during", derived(2));
  expect(memo.get("before")).toBeUndefined();
  trust.isFresh = true;
  expect([memo.get("before"), memo.get("during")]).toEqual([1, undefined]);
});

test("a value ends at its validUntil or its lifetime, and memory is bounded", async () => {
  let now = Date.now();
  const memo = (await openCache(url, { now: () => now })).memo(OPTIONS);
  await memo.fill("sale", derived(1, { validUntil: now + 10 }));
  await memo.fill("plain", derived(2));
  now += 10;
  expect([memo.get("sale"), memo.get("plain")]).toEqual([undefined, 2]);
  now += OPTIONS.ttlMs;
  expect(memo.get("plain")).toBeUndefined();
  for (const n of range(100)) await memo.fill(`${n}`, derived(n));
  expect([memo.get("1"), memo.get("100")]).toEqual([undefined, 100]);
});
