import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "puppeteer-core";
import { evaluateAt } from "@/tests/support/puppeteer";
import { idsFrom } from "../../answers";
import { readMetric } from "../../metrics";
import { median, ms } from "../../report";
import { asNewcomer, PATHS, type Site } from "./site";

const RUNS = 11;

interface Press {
  /** Until the browser switched to the page, and until it had painted it. */
  shownMs: number;
  ms: number;
  prerendered: boolean;
}

/** Runs in the page. The time of the press crosses to the next page in localStorage. */
const NOTE_PRESS = `addEventListener("pointerdown", (event) => {
  localStorage.pressed = performance.timeOrigin + event.timeStamp;
})`;

/** Runs in the next page, whose first contentful paint holds the title. A prerendered page paints once it is shown. */
const READ_PAINT = `new Promise((resolve) => new PerformanceObserver((list) => {
  const [paint] = list.getEntriesByName("first-contentful-paint");
  const { activationStart } = performance.getEntriesByType("navigation")[0];
  if (paint) resolve({
    shownMs: performance.timeOrigin + activationStart - localStorage.pressed,
    ms: performance.timeOrigin + paint.startTime - localStorage.pressed,
    prerendered: activationStart > 0,
  });
}).observe({ type: "paint", buffered: true }))`;

async function hoverAndPress(page: Page, path: string): Promise<Press> {
  const url = new URL(path, page.url()).href;
  await page.evaluate(NOTE_PRESS);
  await page.hover(`a[href="${path}"]`);
  await sleep(200);
  await Promise.all([page.mouse.down(), page.mouse.up()]);
  return evaluateAt(page.browser(), url, READ_PAINT);
}

/** From a listing to one product after another, each warm at the edge and new to the browser. */
export function pressToTitle(edgeUrl: string): Promise<string> {
  return asNewcomer(async (first) => {
    const presses: Press[] = [];
    for (let card = 1; card <= RUNS; card++) {
      const page = await first.browser().newPage();
      await page.goto(edgeUrl + PATHS.listing, { waitUntil: "networkidle0" });
      const path = await page.$eval(`.cards li:nth-child(${card}) a`, (link) => link.pathname);
      await (await fetch(edgeUrl + path)).text();
      presses.push(await hoverAndPress(page, path));
    }
    const time = (name: "ms" | "shownMs"): string => ms(median(presses.map((press) => press[name])));
    const prerendered = presses.filter((press) => press.prerendered).length;
    return `${time("ms")}; switched to after ${time("shownMs")}; ${prerendered} of ${RUNS} prerendered`;
  });
}

/** The same on pages that are a title and links: what this browser needs to paint anything. */
export async function pressToBareTitle(): Promise<string> {
  const links = idsFrom(1, RUNS).map((id) => `<li><a href="/${id}">Link</a>`);
  const rules = JSON.stringify({ prerender: [{ where: { href_matches: "/*" }, eagerness: "eager" }] });
  const html = `<h1>Title</h1><ul class="cards">${links.join("")}</ul><script type="speculationrules">${rules}</script>`;
  const server = createServer((_, response) => response.setHeader("Content-Type", "text/html").end(html));
  await once(server.listen(0, "127.0.0.1"), "listening");
  return pressToTitle(`http://127.0.0.1:${(server.address() as AddressInfo).port}`).finally(() => server.close());
}

/** Three shoppers reach a product that no other measure opens. The edge must not hold it yet, or this counts 0. */
export async function rendersOfOneProduct(site: Site): Promise<number> {
  let renders = 0;
  for (const from of [PATHS.home, "/categories/ceramics", "/search?q=CP-00005"]) {
    await asNewcomer(async (page) => {
      await page.goto(site.edgeUrl + from, { waitUntil: "networkidle0" });
      const before = await readMetric(site.originUrls, "page_renders_total");
      await hoverAndPress(page, "/products/5");
      renders += (await readMetric(site.originUrls, "page_renders_total")) - before;
    });
  }
  return renders;
}
