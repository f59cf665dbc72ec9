import { expect, test } from "vitest";
import { getJoinedPrices, getPrices } from "@/lib/pricing/prices";

const sourceOf = (source) => ({
  timelines: { fromMemory: () => undefined, getMany: async () => ({ values: ['{"id":1}', null, '{"id":3}'], source }) },
  now: () => 0,
});

test.each([
  ["hit", [{ id: 1 }, { id: 3 }]],
  ["unconfirmed", [1, 3].map((id) => ({ id, unconfirmed: true }))],
])("a read that is %s marks its prices only if they are unconfirmed, in both forms", async (source, prices) => {
  expect(await getPrices(sourceOf(source), [1, 2, 3])).toEqual({ prices, source });
  expect(`[${(await getJoinedPrices(sourceOf(source), [1, 2, 3])).joined}]`).toBe(JSON.stringify(prices));
});
