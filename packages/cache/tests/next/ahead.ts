import { expect, test } from "vitest";
import { range } from "../harness.ts";
import { eventually } from "../servers.ts";
import { ask, inDraftMode } from "./compare.ts";

const AHEAD = "cho-pho; hit; detail=ahead";

/** Which of the `broad` fixture's answers are given before Next.js is entered. */
export function aheadTests({ ours: [instance, other] }, { etag, script, routed: [payload, , rsc] }) {
  async function isReplayed(path, headers = {}) {
    for (const _ of range(2)) await ask(instance, path, headers);
    return (await ask(instance, path, headers)).headers["cache-status"] === AHEAD;
  }

  test.each([
    ["a page", "/shop/about"],
    ["a page, for a visitor with cookies", "/shop/items/built", { cookie: "theme=dark" }],
    ["a rewritten page", "/shop/things/built"],
    ["a payload", payload, rsc],
    ["a route handler", "/shop/api/static"],
    ["a 304", "/shop/about", { "if-none-match": etag }],
    ["a HEAD", "/shop/about", { method: "HEAD" }],
    ["a hashed file", script],
  ])("%s is answered ahead of Next.js", async (_, path, headers) => {
    expect(await isReplayed(path, headers)).toBe(true);
  });

  test.each([
    ["a page behind the proxy", "/shop/members", { cookie: "session=one" }],
    ["a page that the proxy lets through untouched", "/shop/members", { cookie: "session=known; seen=known" }],
    ["a dynamic page", "/shop/dynamic"],
    ["a range", script, { range: "bytes=0-9" }],
    ["a Server Action", "/shop/about", { method: "POST", "next-action": "none" }],
    ["a revalidation", "/shop/about", { "x-prerender-revalidate": "wrong" }],
    ["a draft", "/shop/items/built", inDraftMode("/shop/api/draft")],
  ])("%s is left to Next.js", async (_, path, headers) => {
    expect(await isReplayed(path, typeof headers === "function" ? await headers(instance) : headers)).toBe(false);
  });

  test("a replayed page has an age, and ends with an invalidation on another instance", async () => {
    const path = "/shop/items/replayed";
    expect(await isReplayed(path)).toBe(true);
    expect((await ask(instance, path)).headers.age).toMatch(/^\d+$/);
    await ask(other, "/shop/api/revalidate?path=/items/replayed", { method: "POST" });
    expect((await ask(instance, path)).headers["cache-status"]).toBe("cho-pho; fwd=miss");
  });

  test("the server's other listeners see a replayed request, and their headers are not replayed", async () => {
    const ids = [];
    for (const n of range(4)) ids.push((await ask(instance, "/shop/items/logged", { "x-log": `visit-${n}` })).headers);
    expect(ids.at(-1)["cache-status"]).toBe(AHEAD);
    expect(new Set(ids.map((headers) => headers["x-request-id"])).size).toBe(4);
    await eventually(() => expect(instance.output).toContain("logged visit-4 200"));
  });
}
