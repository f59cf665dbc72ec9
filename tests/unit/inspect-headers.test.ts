import { execFileSync } from "node:child_process";
import { policyHeaders } from "@cho-pho/cache/policy";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { limitsOf } from "@/edge/lifetimes";
import { arrivalOf, priceSourceOf } from "@/learn/inspect/arrival";
import { hopsOf, STATUS_HEADERS } from "@/learn/inspect/cache-status";
import type { Fields } from "@/learn/inspect/directives";
import { explainStorage } from "@/learn/inspect/explain";
import { reportOn } from "@/learn/inspect/report";
import { shellQuote } from "@/lib/platform/shell-quote";

const seeded = { seed: 6, numRuns: 300 };
const report = (fields: Fields, status = 200, path = "/page") =>
  reportOn(`https://shop.example${path}`, { status, fields, body: Buffer.of(), complete: true, ms: 1 });
const cc = (value: string, more: Fields = {}) => ({ "cache-control": value, ...more });
const found = (...given: Parameters<typeof report>) => report(...given).findings.map((f) => `${f.level} ${f.code}`);

describe("parsing", () => {
  test("the edge and the inspector read the same lifetimes, in any case, spacing, order and quoting", () => {
    const spelling = fc.tuple(fc.boolean(), fc.constantFrom("", " ", "\t"), fc.constantFrom("", '"'));
    const order = fc.shuffledSubarray([0, 1, 2], { minLength: 3 });
    fc.assert(
      fc.property(fc.nat(), fc.nat(), spelling, order, (fresh, stale, [upper, gap, quote], places) => {
        const directives = [
          `max-age=${quote}${fresh}${quote}`,
          `stale-while-revalidate=${stale}`,
          'x="no-store, private"',
        ];
        const text = places.map((place) => gap + directives[place] + gap).join();
        const fields = cc(upper ? text.toUpperCase() : text);
        expect(report(fields).storage.shared).toMatchObject({ stores: true, fresh, staleWhileRevalidate: stale });
        expect(limitsOf(fields)).toMatchObject({ fresh, whileRevalidating: fresh + stale });
      }),
      seeded,
    );
  });

  const names = ["cache-control", "cdn-cache-control", "surrogate-control", "expires", "date", "age", "vary"];
  const piece = fc.constantFrom(
    ...["max-age=", "s-maxage=", "stale-while-revalidate=", "public", "private", "hit", "ttl=", "fwd=", "constructor"],
    ...[", ", ";", '"', "\\", "-1", "60", "9".repeat(400), "(a b)", ":YQ==:", "@1", "?0", "\xff", "__proto__"],
  );
  const junk = fc.array(piece).map((pieces) => pieces.join(""));
  const anyFields = fc.dictionary(fc.constantFrom(...names, ...Object.keys(STATUS_HEADERS)), junk);

  test("any head gives a report with sane lifetimes and words", () => {
    fc.assert(
      fc.property(anyFields, fc.integer({ min: 200, max: 599 }), (fields, status) => {
        const { storage, notes } = report(fields, status);
        for (const { fresh } of Object.values(storage)) expect(fresh ?? 0).toSatisfy((n) => n >= 0 && n <= 2 ** 31);
        for (const { meaning } of notes) expect(meaning).toMatch(/\.$/);
      }),
      seeded,
    );
  });

  test("nothing after no-store lets a browser or a shared cache store", () => {
    fc.assert(
      fc.property(anyFields, junk, (fields, rest) => {
        const { browser, shared } = report({ ...fields, ...cc(`no-store, ${rest}`) }).storage;
        expect([browser.stores, shared.stores]).toEqual([false, false]);
      }),
      seeded,
    );
  });

  test("a shell reads a quoted word back unchanged", () => {
    const words = [...fc.sample(fc.string({ unit: "grapheme-ascii" }), seeded), "$(id)", "it's", "~", "a=~"].filter(
      (word) => !word.includes("\0"),
    );
    const echoed = execFileSync("sh", ["-c", `printf '%s\\0' ${words.map(shellQuote).join(" ")}`], {
      encoding: "utf8",
    });
    expect(echoed.split("\0").slice(0, -1)).toEqual(words);
  });
});

const date = "Fri, 01 Jan 2027 00:00:00 GMT";
test.each<[Fields, number | string | null, number | string | null]>([
  [cc("public, max-age=0, s-maxage=60"), 0, 60],
  [cc("private, max-age=30"), 30, "never"],
  [cc('private="set-cookie", max-age=30'), 30, 30],
  [cc("no-cache, max-age=30"), 0, 0],
  [cc('x="no-store, private", max-age="30"'), 30, 30],
  [cc("max-age=30, max-age=90"), 30, 30],
  [cc("max-age=soon"), null, null],
  [cc("max-age=30", { vary: "*" }), "never", "never"],
  [{ date, expires: "Fri, 01 Jan 2027 00:02:00 GMT" }, 120, 120],
  [{ date, expires: "Friday, 01-Jan-27 00:02:00 GMT" }, 120, 120],
  [{ date, expires: "Fri Jan  1 00:02:00 2027" }, 120, 120],
  [{ date, expires: "3000" }, 0, 0],
  [cc("max-age=5", { date, expires: "Fri, 01 Jan 2027 00:02:00 GMT" }), 5, 5],
  [{}, null, null],
])("%j lasts %s in a browser and %s in a shared cache", (fields, ...expected) => {
  const { browser, shared } = report(fields).storage;
  expect([browser, shared].map(({ stores, fresh }) => (stores ? fresh : "never"))).toEqual(expected);
});

test.each<[Fields, string]>([
  [{ "cache-status": "edge; hit; ttl=41" }, "hit"],
  [{ "cache-status": "edge; hit; ttl=-3" }, "stale"],
  [{ "cache-status": "edge; fwd=stale; fwd-status=304; stored" }, "revalidated"],
  [{ "cache-status": "redis; hit, edge; fwd=bypass" }, "hit bypass"],
  [{ "cache-status": '"Netlify Edge"; fwd=miss; detail="a, b; hit"' }, "miss"],
  [{ "cache-status": "edge; hit=?0; fwd=vary-miss" }, "miss"],
  [{ "cache-status": "edge; ;" }, ""],
  [{ "cf-cache-status": "UPDATING" }, "stale"],
  [{ "cf-cache-status": "EXPIRED" }, "miss"],
  [{ "cf-cache-status": "REVALIDATED" }, "revalidated"],
  [{ "cf-cache-status": "DYNAMIC", "x-vercel-cache": "PRERENDER" }, "hit bypass"],
  [{ "x-vercel-cache": "REVALIDATED" }, "miss"],
  [{ "x-cache": "MISS, HIT" }, "miss hit"],
  [{ "x-cache": "RefreshHit from cloudfront" }, "revalidated"],
  [{ "x-cache": "Error from cloudfront" }, "unknown"],
  [{ "x-cache": "TCP_MEM_HIT from mississippi.example" }, "hit"],
  [{ "akamai-cache-status": "Miss from child, HitStale from parent" }, "stale miss"],
])("%j reads as %s", (fields, expected) => {
  const outcomes = hopsOf(fields).map(({ outcome }) => outcome);
  expect(outcomes.join(" ")).toBe(expected);
});

const cookie = { "set-cookie": "id=…" };
test.each<[Fields, number, string[]]>([
  [cc("public, max-age=60", cookie), 200, ["danger public-cookie"]],
  [cc("s-maxage=60", cookie), 302, ["danger public-cookie"]],
  [cc("public, max-age=0", cookie), 200, ["danger public-cookie"]],
  [cc("private, max-age=60", cookie), 200, []],
  [cc('public, max-age=60, no-cache="Set-Cookie"', cookie), 200, []],
  [
    cc("private", { ...cookie, "surrogate-control": "max-age=60+30" }),
    200,
    ["danger public-cookie", "warning private-overridden"],
  ],
  [cc("private", { ...cookie, "surrogate-control": 'content="ESI/1.0"' }), 200, []],
  [cc("private", { "surrogate-control": 'content="ESI/1.0"' }), 200, ["warning private-overridden"]],
  [cc("s-maxage=0, stale-while-revalidate=60", cookie), 200, ["danger public-cookie", "warning s-maxage-defeats-swr"]],
  [cookie, 200, ["warning no-lifetime"]],
  [cc("public, s-maxage=1"), 500, ["danger cacheable-error"]],
  [cc("public"), 503, ["danger cacheable-error", "warning no-lifetime"]],
  [{ "cdn-cache-control": "max-age=60" }, 500, ["danger cacheable-error"]],
  [cc("public, max-age=0, must-revalidate"), 500, []],
  [{}, 500, []],
  [cc("public, max-age=10"), 404, []],
  [cc("public, max-age=11"), 404, ["danger cacheable-error"]],
  [cc("no-store", { "content-type": "text/x-component" }), 200, ["danger rsc-payload"]],
  [cc("max-age=60", { vary: "Accept-Encoding, Cookie" }), 200, ["warning vary-cookie"]],
  [cc("private", { vary: "Cookie" }), 200, []],
  [cc("s-maxage=60, stale-while-revalidate=30"), 200, ["warning s-maxage-defeats-swr"]],
  [cc("max-age=60", { "cdn-cache-control": "Max-Age = 5" }), 200, ["warning unreadable-cdn-cache-control"]],
  [{ location: "/elsewhere" }, 307, ["warning redirect"]],
])("%j on a %i finds %j", (fields, status, expected) => {
  expect(found(fields, status)).toEqual(expected);
});

test("an RSC payload at the router's own URL is no danger", () => {
  expect(found(cc("no-store", { "content-type": "text/x-component" }), 200, "/page?_rsc=1x")).toEqual([]);
});

test("immutable warns only on a name with no hash", () => {
  const warns = (path: string) => found(cc("max-age=31536000, immutable"), 200, path).length > 0;
  const hashed = [
    "/img/non-la-3fa9c01b77de.webp",
    "/app.5d41402a.js",
    "/index-BxKqWzLm.js",
    "/a.css?v=3",
    "/x@1.2.3/a",
  ];
  const plain = ["/app.js", "/logo-original.png", "/photo-2024-1200x630.jpg", "/fonts/roboto.woff2", "/products/42"];
  expect([hashed.filter(warns), plain.filter(warns)]).toEqual([[], plain]);
});

test("the shop's page policy is clean, and is put in words", () => {
  const headers = new Headers(policyHeaders("page", { method: "GET", status: 200, ttl: 60, swr: 30 }));
  const { findings, storage } = report(Object.fromEntries(headers));
  expect(findings).toEqual([]);
  expect(Object.fromEntries(explainStorage(storage)).CDNs).toBe(
    "may store it: fresh for 60 s, then stale for 30 s while asking again, or for 1 day if the origin fails",
  );
});

test("under s-maxage a strict cache serves nothing stale, and the badge still shows the edge's stale window", () => {
  const header = "max-age=0, s-maxage=60, stale-while-revalidate=30, stale-if-error=9";
  const { storage, notes } = report(cc(header));
  expect(storage.shared).toEqual({ stores: true, fresh: 60, staleWhileRevalidate: 0, staleIfError: 0 });
  expect(storage.browser.staleWhileRevalidate).toBe(30);
  expect(notes[2].meaning).toContain("A strict shared cache will not");
  const serverTiming = [{ name: "cache-control", description: header }];
  expect(arrivalOf({ serverTiming, transferSize: 9 }).rule).toMatchObject({ fresh: 60, staleWhileRevalidate: 30 });
});

test.each<[string, string, number | false, number | false]>([
  ["max-age=5", "max-age=3600", 3600, 5],
  ["max-age=0", "max-age=3600", 3600, false],
  ["no-store", "max-age=3600", 3600, 120],
  ["max-age=5", "no-store", false, false],
])("%s with Surrogate-Control: %s lasts %s at Fastly and %s in Varnish", (general, special, ...expected) => {
  const { surrogate, varnish } = report(cc(general, { "surrogate-control": special })).storage;
  expect([surrogate, varnish].map((rule) => rule?.stores && rule.fresh)).toEqual(expected);
});

test.each(["private, no-store", "public, max-age=60, no-store"])("%s is never explained as storable", (header) => {
  const meanings = report(cc(header)).notes.map(({ meaning }) => meaning);
  expect(meanings).toContain("Caches may not store it.");
  expect(meanings.join(" ")).not.toMatch(/may (store|use)/);
});

test.each([
  ["redis; hit; detail=memory, edge; fwd=bypass", "memory", "memory"],
  ["redis; hit, edge; fwd=bypass", "redis", "redis"],
  ["redis; fwd=miss", "redis", "database"],
  ["redis; hit; detail=unconfirmed", "origin", "unknown"],
  ["edge; fwd=bypass", "edge", "unknown"],
])("a price with %j is shown as %s, and its source is %s", (status, cache, source) => {
  const { caches } = report({ "cache-status": status });
  expect([caches[0]?.cache, priceSourceOf(caches)]).toEqual([cache, source]);
});
