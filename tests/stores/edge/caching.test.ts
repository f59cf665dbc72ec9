import { randomBytes } from "node:crypto";
import { gunzipSync } from "node:zlib";
import { CACHE_CONTROL } from "@cho-pho/cache/policy";
import { describe, expect, test } from "vitest";
import { readEdgeStats } from "@/learn/dashboard/edge-stats";
import { held, PAGE_POLICY, page, type Script } from "@/packages/cache/tests/support/scripted-origin";
import { EDGES, PURGE_TOKEN } from "@/tests/support/edges";
import { eventually } from "@/tests/support/eventually";
import { HIT, newPage, STALE_HIT, STORED, useEdge } from "./setup";

const ETAG = 'W/"v1"';
const LONG = "Lụa Hà Đông. ".repeat(500);
const GZIP = { headers: { "accept-encoding": "gzip, br" } };

function notModified(headers = {}): Script {
  return (response) => response.writeHead(304, { ...PAGE_POLICY, ETag: ETAG, ...headers }).end();
}

describe.each(EDGES)("the %s edge", (kind) => {
  const { edge, origin } = useEdge(kind, { EDGE_MEMORY_MB: "32" });

  describe("storing", () => {
    test("serves a page again with its age, what is left of its life, and its policy", async () => {
      const path = newPage();
      origin.on(path, page("one", { Age: 10 }));
      expect((await edge.ask(path)).cache).toBe(STORED);
      const { cache, text, headers } = await edge.ask(path);
      expect([text, cache]).toEqual(["one", expect.stringMatching(HIT)]);
      expect(Number(headers.age)).toBeGreaterThanOrEqual(10);
      expect(Math.abs(Number(headers.age) + Number(cache.split("=")[1]) - 60)).toBeLessThanOrEqual(1);
      expect(headers["cache-control"]).toBe(PAGE_POLICY["Cache-Control"]);
      expect(origin.seen(path)).toHaveLength(1);
    });

    test("stores an asset by Cache-Control alone, and fills on HEAD", async () => {
      origin.on("/img/a-1.webp", (response) =>
        response.writeHead(200, { "Cache-Control": CACHE_CONTROL.immutable }).end("x"),
      );
      expect(await edge.ask("/img/a-1.webp", { method: "HEAD" })).toMatchObject({ cache: STORED, text: "" });
      expect(await edge.ask("/img/a-1.webp")).toMatchObject({
        cache: expect.stringMatching(/ttl=3153\d{4}$/),
        text: "x",
      });
    });

    test("lets CDN-Cache-Control win", async () => {
      const path = newPage();
      origin.on(path, page("", { "CDN-Cache-Control": "max-age=900" }));
      await edge.ask(path);
      expect((await edge.ask(path)).cache).toMatch(/ttl=[89]\d\d$/);
    });

    test.each([
      { cookie: "cart=1" },
      { authorization: "Bearer x" },
      { "cache-control": "no-cache", pragma: "no-cache" },
      { rsc: "1", "next-router-state-tree": "x", "next-router-prefetch": "1" },
    ])("keeps %o from the origin, and it costs no hit", async (headers) => {
      const path = newPage();
      expect((await edge.ask(path, { headers })).cache).toBe(STORED);
      expect((await edge.ask(path, { headers })).cache).toMatch(HIT);
      for (const name of Object.keys(headers)) expect(origin.seen(path)[0]?.headers).not.toHaveProperty(name);
    });

    test.each<[string, Script]>([
      ["sets a cookie", page("mine", { "Set-Cookie": "cart=1" })],
      ["is private", page("mine", { "Cache-Control": "private", "Surrogate-Control": "max-age=60" })],
      ["is not to be stored", page("mine", { "CDN-Cache-Control": "no-store" })],
      ["varies on everything", page("mine", { Vary: "*" })],
      ["states no lifetime", (response) => response.end("mine")],
      ["is an error marked public", page("mine", {}, 500)],
      ["is a redirect marked public", page("mine", { Location: "/" }, 307)],
      ["is a 404 marked public", page("mine", {}, 404)],
    ])("passes on, and forgets, an answer that %s", async (_, script) => {
      const path = newPage();
      origin.on(path, script, page("sound"));
      expect(await edge.ask(path)).toMatchObject({ text: "mine", cache: "edge; fwd=uri-miss" });
      const next = await edge.ask(path);
      expect(next).toMatchObject({ text: "sound", cache: STORED });
      expect(next.headers["set-cookie"]).toBeUndefined();
    });

    test("never delivers or stores a page that broke off", async () => {
      const path = newPage();
      origin.on(path, (response) => response.writeHead(200, PAGE_POLICY).write("half", () => response.destroy()));
      expect((await edge.ask(path)).status).toBe(503);
      origin.on(path, page("whole"));
      expect((await edge.ask(path)).text).toBe("whole");
    });

    test("keeps a variant for each value of a header in Vary", async () => {
      const path = newPage();
      origin.on(path, (response, seen) => page(`${seen.headers["x-size"]}`, { Vary: "X-Size, RSC" })(response, seen));
      for (const size of ["s", "m", "s", "m"]) {
        expect((await edge.ask(path, { headers: { "x-size": size } })).text).toBe(size);
      }
      expect(origin.seen(path)).toHaveLength(2);
    });

    test("compresses once, and serves those who take gzip and those who do not", async () => {
      const path = newPage();
      origin.on(path, page(LONG));
      expect((await edge.ask(path)).text).toBe(LONG);
      const { body, headers } = await edge.ask(path, GZIP);
      expect(gunzipSync(body).toString()).toBe(LONG);
      expect(headers).toMatchObject({ "content-encoding": "gzip", vary: "Accept-Encoding" });
      expect((await edge.ask(path, { headers: { "accept-encoding": "gzip;q=0" } })).text).toBe(LONG);
      expect(origin.seen(path)).toHaveLength(1);
    });

    test("answers If-None-Match itself, even for a page that it has to fetch", async () => {
      const path = newPage();
      origin.on(path, page("one", { ETag: ETAG }));
      expect(await edge.ask(path, { headers: { "if-none-match": ETAG } })).toMatchObject({
        status: 304,
        cache: STORED,
      });
      expect(await edge.ask(path, { headers: { "if-none-match": 'W/"v0"' } })).toMatchObject({
        status: 200,
        text: "one",
      });
      expect(origin.seen(path).map(({ headers }) => headers["if-none-match"])).toEqual([undefined]);
    });

    test("answers If-Modified-Since for a file with no ETag", async () => {
      const [before, modified] = [new Date(2020, 0).toUTCString(), new Date(2021, 0).toUTCString()];
      origin.on("/icon.svg", page("icon", { "Last-Modified": modified }));
      expect((await edge.ask("/icon.svg", { headers: { "if-modified-since": before } })).status).toBe(200);
      expect((await edge.ask("/icon.svg", { headers: { "if-modified-since": modified } })).status).toBe(304);
    });

    test("tells a page how it arrived, in Server-Timing", async () => {
      const path = newPage();
      origin.on(path, page("one", { ETag: ETAG }));
      await edge.ask(path);
      const { cache, headers } = await edge.ask(path, { headers: { "if-none-match": ETAG } });
      expect(headers["server-timing"]).toBe(
        `cache-status;desc="${cache}", cache-control;desc="${headers["cache-control"]}", etag;desc="v1", age;desc=${headers.age}`,
      );
    });

    test("counts hits, misses and bypasses", async () => {
      const read = () => readEdgeStats({ PURGE_URLS: [edge.url], PURGE_TOKEN });
      const { hits = 0, misses = 0, bypasses = 0 } = (await read()) ?? {};
      // They count from the edge's start, and the tests before this one made a few hundred requests at most.
      for (const count of [hits, misses, bypasses]) expect(count).toSatisfy((n) => n >= 0 && n < 10_000);
      const path = newPage();
      for (const asked of [path, path, path, path, "/cart", "/api/prices/1"]) await edge.ask(asked);
      expect(await read()).toEqual({ hits: hits + 3, misses: misses + 1, bypasses: bypasses + 2 });
      expect(await readEdgeStats({ PURGE_URLS: [edge.url], PURGE_TOKEN: "wrong" })).toBeNull();
    });
  });

  describe("collapsing", () => {
    test("asks the origin once for many visitors", async () => {
      const [path, slow] = [newPage(), held(page("one"))];
      origin.on(path, slow.script);
      const answers = Promise.all(Array.from({ length: 20 }, () => edge.ask(path)));
      await slow.arrived;
      await edge.ask("/cart");
      slow.release();
      expect((await answers).map(({ text }) => text)).toEqual(Array(20).fill("one"));
      expect(origin.seen(path)).toHaveLength(1);
    });

    test("does not hand one visitor's cookie to those who waited", async () => {
      let carts = 0;
      const path = newPage();
      const slow = held((response, seen) => page("", { "Set-Cookie": `cart=${++carts}` })(response, seen));
      origin.on(path, slow.script);
      const answers = Promise.all(Array.from({ length: 5 }, () => edge.ask(path)));
      await slow.arrived;
      await edge.ask("/cart");
      slow.release();
      expect(new Set((await answers).map(({ headers }) => String(headers["set-cookie"]))).size).toBe(5);
    });
  });

  describe("expiry", () => {
    test("serves a stale page at once, while one request fetches the next", async () => {
      const [path, slow] = [newPage(), held(page("new"))];
      origin.on(path, page("old", { Age: 61 }), slow.script);
      await edge.ask(path);
      for (let times = 0; times < 3; times++) {
        expect(await edge.ask(path)).toMatchObject({ text: "old", cache: expect.stringMatching(STALE_HIT) });
      }
      slow.release();
      await eventually(async () => expect((await edge.ask(path)).text).toBe("new"));
      expect(origin.seen(path)).toHaveLength(2);
    });

    test("renews an expired page by its ETag, with new lifetimes and tags and the headers it had", async () => {
      const path = newPage();
      const first = {
        Age: 100,
        ETag: ETAG,
        "Surrogate-Key": "before",
        "Content-Security-Policy": "default-src 'self'",
      };
      origin.on(
        path,
        page(LONG, first),
        notModified({ "Surrogate-Key": "after", "CDN-Cache-Control": "max-age=900" }),
        page(""),
      );
      await edge.ask(path);
      const renewed = await edge.ask(path, { headers: { "cache-control": "max-stale" } });
      expect(renewed).toMatchObject({ status: 200, text: LONG, cache: "edge; fwd=stale; fwd-status=304; stored" });
      expect(renewed.headers).toMatchObject({
        "content-security-policy": "default-src 'self'",
        vary: "Accept-Encoding",
      });
      expect(origin.seen(path)[1]?.headers["if-none-match"]).toBe(ETAG);
      await edge.purge("before");
      expect((await edge.ask(path)).cache).toMatch(/ttl=[89]\d\d$/);
      await edge.purge("after");
      expect((await edge.ask(path)).cache).toBe(STORED);
    });

    test.each([61, 100])("keeps serving a page aged %i s while the origin answers 500", async (Age) => {
      const path = newPage();
      origin.on(path, page("old", { Age, ETag: ETAG }), page("broken", {}, 500));
      await edge.ask(path);
      await eventually(async () => {
        const answer = await edge.ask(path);
        expect.soft(answer).toMatchObject({ text: "old", cache: expect.stringMatching(STALE_HIT) });
        expect(origin.seen(path).length).toBeGreaterThan(3);
      });
    });

    test("serves nothing past stale-if-error, as when a sale has ended", async () => {
      const path = newPage();
      const cut = { Age: 10, ETag: ETAG, "CDN-Cache-Control": "max-age=5, stale-while-revalidate=0, stale-if-error=0" };
      origin.on(path, page("sale", cut), page("broken", {}, 503));
      await edge.ask(path);
      expect((await edge.ask(path)).status).toBe(503);
    });

    test("forgets a page that has become a 404", async () => {
      const path = newPage();
      origin.on(path, page("old", { Age: 61, ETag: ETAG }), page("gone", {}, 404));
      await edge.ask(path);
      await eventually(async () => expect((await edge.ask(path)).status).toBe(404));
    });
  });

  describe("purging", () => {
    test("removes every page with one of the tags, leaves no stale copy, and spares the rest", async () => {
      const tagged = { [newPage()]: "a-1 b-1", "/search": "a-2", [newPage()]: "a-10 b-1" };
      for (const [path, tags] of Object.entries(tagged)) {
        origin.on(path, page("", { "Surrogate-Key": tags, ETag: ETAG }));
        await edge.ask(path);
      }
      expect(JSON.parse((await edge.purge("a-1 a-2 unknown")).text)).toMatchObject({ purged: 2 });
      const after = await Promise.all(Object.keys(tagged).map((path) => edge.ask(path)));
      expect(after.map(({ cache }) => cache)).toEqual([STORED, STORED, expect.stringMatching(HIT)]);
    });

    test("does not keep a page that was on its way, or give it to a later visitor", async () => {
      const [path, slow] = [newPage(), held(page("old", { "Surrogate-Key": "renamed" }))];
      origin.on(path, slow.script, page("new", { "Surrogate-Key": "renamed" }));
      const early = edge.ask(path);
      await slow.arrived;
      await edge.purge("renamed");
      const late = edge.ask(path);
      await edge.ask("/cart");
      slow.release();
      expect((await early).status).toBe(200);
      expect((await late).text).toBe("new");
      expect(await edge.ask(path)).toMatchObject({ text: "new", cache: expect.stringMatching(HIT) });
    });

    test("does not let a 304 that was on its way bring a purged page back", async () => {
      const [path, slow] = [newPage(), held(notModified())];
      origin.on(path, page("old", { Age: 100, ETag: ETAG, "Surrogate-Key": "moved" }), slow.script, page("new"));
      await edge.ask(path);
      const early = edge.ask(path);
      await slow.arrived;
      await edge.purge("moved");
      slow.release();
      await early;
      expect((await edge.ask(path)).text).toBe("new");
    });

    test.each(["", "Bearer ", "Bearer wrong", PURGE_TOKEN])("refuses a purge with %j", async (authorization) => {
      const path = newPage();
      origin.on(path, page("", { "Surrogate-Key": "kept" }));
      await edge.ask(path);
      const refused = await edge.ask(path, { method: "PURGE", headers: { authorization, "surrogate-key": "kept" } });
      expect(JSON.parse(refused.text)).toMatchObject({
        status: 401,
        title: "Unauthorized",
        detail: expect.stringContaining("PURGE_TOKEN"),
      });
      expect((await edge.ask(path)).cache).toMatch(HIT);
    });

    test("refuses a purge of nothing", async () => {
      expect((await edge.purge("")).status).toBe(400);
    });
  });

  describe("memory", () => {
    const bulky = page(randomBytes(200_000), { "Content-Type": "application/octet-stream" });

    test("lets searches push out searches, and never a product", async () => {
      const path = newPage();
      await edge.ask(path);
      origin.on("/search", bulky);
      for (let query = 0; query < 200; query++) await edge.ask(`/search?q=${query}`);
      expect((await edge.ask("/search?q=199")).cache).toMatch(HIT);
      expect((await edge.ask("/search?q=100")).cache).toBe(STORED);
      expect((await edge.ask(path)).cache).toMatch(HIT);
    });

    test("stays within its bound by dropping the oldest pages", async () => {
      origin.on("/sale", bulky);
      for (let number = 0; number < 200; number++) await edge.ask(`/sale?page=${number}`);
      expect((await edge.ask("/sale?page=100")).cache).toMatch(HIT);
      expect((await edge.ask("/sale?page=0")).cache).toBe(STORED);
    });
  });
});
