import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { transformSync } from "esbuild";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { eventually, launchChromium } from "../servers.ts";

/** `<Live />` in a browser. `origin` serves the scripts too, and `update` changes a row by plain SQL. */
export function liveTests({ origin, update }) {
  const browser = launchChromium();
  afterAll(async () => (await browser).close());

  async function open(path, visitor = "nobody") {
    const context = await (await browser).newContext();
    onTestFinished(() => context.close());
    await context.addCookies([{ name: "visitor", value: visitor, url: origin.url }]);
    const page = await context.newPage();
    const requests = [];
    page.on("request", (request) => requests.push(request));
    await page.goto(`${origin.url}/live/${path}`);
    const polls = () => requests.filter((request) => request.method() === "HEAD");
    return {
      page,
      polls,
      /** Requests for a page's whole payload, as a refresh makes. */
      renders: () => requests.filter((request) => request.headers().rsc && !request.headers()["next-router-prefetch"]),
      shows: (title) => eventually(async () => expect(await page.locator("h1:visible").textContent()).toBe(title)),
      polled: (count, before = polls().length) =>
        eventually(() => expect(polls().length).toBeGreaterThanOrEqual(before + count)),
    };
  }

  describe("<Live />", () => {
    test.each([
      ["a cached page", "cached/one", "live-one"],
      ["a dynamic page", "dynamic", "live-visitor"],
    ])("%s follows its row, keeps its place, and is rendered for nothing else", async (_, path, id) => {
      const { page, shows, polled, renders } = await open(path, "visitor");
      // The browser would move its scroll position when a streamed title appears above it.
      await page.locator("h1:visible").waitFor();
      await page.getByLabel("Note").fill("typed");
      await page.evaluate(() => scrollTo(0, 700));
      await update("live-somebody-else", path);
      await polled(2);
      expect(renders()).toEqual([]);
      await update(id, `new ${path}`);
      await shows(`new ${path}`);
      expect([await page.getByLabel("Note").inputValue(), await page.evaluate(() => scrollY)]).toEqual(["typed", 700]);
      await polled(1);
      expect(renders()).toHaveLength(1);
    });

    test("so does a page that comes from the router's cache, by a link or by Back", async () => {
      const { page, shows, polled } = await open("cached/one");
      await polled(1);
      await update("live-two", "changed after its prefetch");
      await page.getByRole("link", { name: "cached/two" }).click();
      await shows("changed after its prefetch");
      await update("live-one", "changed while away");
      await page.goBack();
      await shows("changed while away");
    });

    test("a hidden tab is silent, and a cached page is asked for nothing but its own shareable headers", async () => {
      const { page, polls, polled } = await open("cached/one");
      await polled(1);
      const [poll] = polls();
      expect(poll.url()).toBe(page.url());
      expect((await poll.response()).headers()["cache-control"]).toContain("s-maxage");
      await page.evaluate(() => Object.defineProperty(document, "hidden", { value: true }));
      const [before, visible] = [polls().length, await open("cached/one")];
      await visible.polled(2);
      expect(polls()).toHaveLength(before);
    });

    test("a name that a visitor makes up tells nothing", async () => {
      const { status, text } = await origin.get("/_next/cho-pho-live/made-up");
      expect([status, text]).toEqual([205, ""]);
    });

    test("it is under 2 kB", () => {
      const source = ["marks", "follow", "index"].map((name) =>
        join(import.meta.dirname, `../../src/next/live/${name}.ts`),
      );
      const code = source.map((file) => transformSync(readFileSync(file, "utf8"), { loader: "ts", minify: true }).code);
      expect(gzipSync(code.join("")).length).toBeLessThan(1200);
    });
  });
}
