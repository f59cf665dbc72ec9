import { expect, test } from "vitest";
import { reportOn } from "@/learn/inspect/report";
import { type Answered, priceVerdict, purgeVerdict, sight, watchStep } from "@/learn/inspect/sightings";

const MISS = "edge; fwd=uri-miss; stored";
const CONFIRMED = "edge; fwd=stale; fwd-status=304";

/** The edge's answer at `second`, for a page that is fresh for 60 s. */
function at(
  second: number,
  age: number,
  { etag = "a", status = `edge; hit; ttl=${60 - age}`, swr = 30 } = {},
): Answered {
  const policy = `max-age=60, stale-while-revalidate=${swr}`;
  const fields = { "cdn-cache-control": policy, "cache-status": status, age: `${age}`, etag };
  const result = reportOn("https://shop.example/", { status: 200, fields, body: Buffer.of(), complete: true, ms: 1 });
  return { result, askedAt: second * 1000, receivedAt: second * 1000 + 20 };
}

const [EXPIRY, PURGE] = [/reached the end of its lifetime/, /as after a purge/];

test.each<[string, Answered, Answered, string, RegExp]>([
  ["the same copy", at(0, 8), at(1.5, 9), "hit", /^$/],
  ["a copy gone stale", at(0, 59), at(2, 61), "stale", /^$/],
  ["a refresh in the background", at(0, 61), at(1, 0), "renewed", EXPIRY],
  ["an expiry whose stale answer another request got", at(0, 59), at(2, 0), "renewed", /lifetime is over/],
  ["a 304 that the edge reports", at(0, 5), at(100, 0, { status: CONFIRMED }), "revalidated", EXPIRY],
  ["a purge", at(0, 20), at(1, 0, { status: MISS }), "miss", PURGE],
  ["a purge whose miss another request took", at(0, 20), at(1, 0), "renewed", PURGE],
  ["a purge after which Age has risen past its old value", at(0, 2), at(20, 9), "renewed", PURGE],
  ["a purge long before the copy would have expired", at(0, 10), at(55, 50), "renewed", PURGE],
  ["a purge of a stale copy", at(0, 10), at(60, 0, { status: MISS }), "miss", PURGE],
  ["a changed page", at(0, 20), at(1, 0, { etag: "b" }), "replaced", /new ETag/],
])("%s is told from the others", (_name, before, after, phase, loss) => {
  const seen = sight(after, before);
  expect([seen.phase, seen.loss ?? ""]).toEqual([phase, expect.stringMatching(loss)]);
});

test("a watch ends only once it has shown the stale phase, or has said that there is none", () => {
  expect(watchStep(sight(at(2, 61), at(0, 59)), false)).toEqual({ done: false });
  expect(watchStep(sight(at(1, 0), at(0, 61)), true).done).toBe(true);
  expect(watchStep(sight(at(1, 0), at(0, 20)), false)).toEqual({ done: false, note: expect.stringMatching(PURGE) });
  expect(watchStep(sight(at(1, 0, { status: CONFIRMED, swr: 0 }), at(0, 59, { swr: 0 })), false)).toEqual({
    done: true,
    note: expect.stringContaining("no stale window"),
  });
});

test("a purge is reported by what followed it", () => {
  const verdict = (...answers: Answered[]) => purgeVerdict(answers.slice(1).map((one, i) => sight(one, answers[i])));
  const miss = (second: number) => at(second, 0, { status: MISS });
  expect(verdict(at(0, 9), at(1, 10))).toContain("has not been seen to drop");
  expect(verdict(at(0, 61), at(1, 0))).toContain("has not been seen to drop");
  expect(verdict(at(0, 9), miss(0.2), at(1.3, 1))).toMatch(/was a miss\.$/);
  expect(verdict(at(0, 9), at(0.2, 0), at(1.3, 1))).toMatch(/Another request took the miss[^.]*\.$/);
  expect(verdict(at(0, 9), miss(0.2), at(1, 0), miss(1.5))).toContain("each purge twice");
});

test("a price change is said to keep the copy only if the copy aged", () => {
  expect(priceVerdict(at(0, 9), at(2, 11))).toContain("Age rose from 9 s before the change to 11 s");
  expect(priceVerdict(at(0, 1), at(9, 3))).toMatch(PURGE);
  expect(priceVerdict(at(0, 9), at(2, 0, { etag: "b" }))).toContain("new ETag");
});
