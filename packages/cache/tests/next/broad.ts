import { expect, test } from "vitest";
import { aheadTests } from "./ahead.ts";
import { ask, asRouter, CRAWLER, inDraftMode, RSC, sameAnswers } from "./compare.ts";

/** What the `broad` fixture is asked, however it was installed and started. */
export async function broadTests(servers) {
  const { own, ours } = servers;
  const routed = async (path, headers) => [await asRouter(servers, `/shop${path}`, headers), 200, headers];
  const {
    headers: { etag },
    body,
  } = await ask(own, "/shop/about");
  const [script] = /\/shop\/_next\/static\/[^"]+\.js/.exec(body);
  const tree = { ...RSC, "next-router-prefetch": "1", "next-router-segment-prefetch": "/_tree" };

  sameAnswers(servers, [
    ["/shop", 200],
    ["/", 404],
    ["/shop/about", 200],
    ["/shop/about/", 308],
    ["/shop/about?utm=1", 200],
    ["/shop/about", 200, { method: "HEAD" }],
    ["/shop/about", 405, { method: "DELETE" }],
    ["/shop/about", 304, { "if-none-match": etag }],
    ["/shop/about", 200, { range: "bytes=0-9" }],
    ["/shop/about", 200, { "accept-encoding": "identity" }],
    ["/shop/about", 200, CRAWLER],
    ["/shop/about", 200, { cookie: "variant=b" }],
    ["/shop/nowhere", 404],
    [script, 200],
    [script, 200, { "accept-encoding": "identity" }],
    [script, 206, { range: "bytes=0-9", "accept-encoding": "identity" }],
    ["/shop/_next/static/chunks/none.js", 404],
    ["/shop/items/built", 200],
    ["/shop/items/built", 200, { "x-debug": "1" }],
    ["/shop/items/built", 200, inDraftMode("/shop/api/draft")],
    ["/shop/items/Hu%E1%BA%BF", 200],
    ["/shop/items/later", 200],
    ["/shop/items/gone", 404],
    ["/shop/items/gone-built", 404],
    ["/shop/items/moved", 308],
    ["/shop/old/built", 308],
    ["/shop/things/rewritten", 200],
    ["/shop/fixed/plain", 200],
    ["/shop/fixed/unlisted", 404],
    ["/shop/members", 307],
    ["/shop/members", 200, { cookie: "session=one" }],
    ["/shop/members", 200, { cookie: "session=two" }],
    ["/shop/members", 307],
    ["/shop/%6Dembers", 307],
    ["/shop/via-proxy", 200],
    ["/shop/dynamic", 200, { cookie: "session=one" }],
    ["/shop/dynamic", 200, { cookie: "session=two" }],
    ["/shop/edge?q=1", 200],
    ["/shop/api/edge", 200],
    ["/shop/api/static", 200],
    ["/shop/api/instrumented", 200],
    ["/shop/sitemap.xml", 200],
    ["/shop/robots.txt", 200],
    ["/shop/manifest.webmanifest", 200],
    ["/shop/icon.svg", 200],
    ["/shop/about/opengraph-image", 200],
    ["/shop/photos/1", 200],
    await routed("/about", RSC),
    await routed("/about", tree),
    await routed("/items/routed", RSC),
    await routed("/photos/1", RSC),
    await routed("/photos/1", { ...RSC, "next-url": "/" }),
  ]);

  aheadTests(servers, { etag, script, routed: await routed("/about", RSC) });

  test("a prerendered page with a tag is rendered again, once for all instances", async () => {
    for (const [at, instance] of ours.entries()) {
      const { status, headers, body } = await ask(instance, "/shop/fixed/tagged");
      expect([status, headers["x-nextjs-cache"]]).toEqual([200, ["MISS", "HIT"][at]]);
      expect(body).toContain("<h1>tagged</h1>");
    }
  });

  test("a page under dynamicParams = false is rendered again after revalidatePath, on every instance", async () => {
    for (const instance of ours) {
      await ask(ours[0], "/shop/api/revalidate?path=/fixed/plain", { method: "POST" });
      const { status, headers } = await ask(instance, "/shop/fixed/plain");
      expect([status, headers["x-nextjs-cache"]]).toEqual([200, "MISS"]);
    }
  });

  test("the library has logged nothing", () => {
    for (const { output } of ours) expect(output).not.toContain("@cho-pho/cache:");
  });
}
