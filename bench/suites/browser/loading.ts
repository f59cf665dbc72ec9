import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import type { HTTPResponse } from "puppeteer-core";
import { median } from "../../report";
import { asNewcomer, PATHS, type Site } from "./site";

const RUNS = 5;

/** Every script file that a product page loads, and the shop's inline script. */
export function javascriptBytes({ edgeUrl }: Site): Promise<number> {
  return asNewcomer(async (page) => {
    const files: Promise<Uint8Array>[] = [];
    page.on("response", (response) => {
      if (response.request().resourceType() === "script") files.push(response.content());
    });
    await page.goto(edgeUrl + PATHS.product, { waitUntil: "networkidle0" });
    const inline = await page.$eval(".shop > script", (script) => script.textContent);
    return [...(await Promise.all(files)), inline].reduce((sum, code) => sum + gzipSync(code).length, 0);
  });
}

/** A cold browser on a warm edge, whose Cache-Status says which requests it passed on. */
export async function idleRequests({ edgeUrl }: Site): Promise<{ sent: number; atOrigin: number }> {
  const visit = (idleMs: number): Promise<HTTPResponse[]> =>
    asNewcomer(async (page) => {
      const responses: HTTPResponse[] = [];
      page.on("response", (response) => responses.push(response));
      await page.goto(edgeUrl + PATHS.listing, { waitUntil: "networkidle0" });
      await sleep(idleMs);
      return responses;
    });
  await visit(0);
  const responses = await visit(5000);
  // A stale hit, which has a negative ttl, is revalidated at the origin.
  const forwarded = responses.filter((response) => !/edge; hit; ttl=\d/.test(response.headers()["cache-status"] ?? ""));
  return { sent: responses.length, atOrigin: forwarded.length };
}

interface Arrival {
  pricedMs: number;
  hydratedMs: number;
  shift: number;
}

/** Runs in the page, before its own scripts. React marks an element with a `__reactFiber` key as it hydrates it. */
const WATCH_ARRIVAL = `
  const arrival = window.arrival = { shift: 0 };
  document.addEventListener("prices", () => { arrival.pricedMs ??= performance.now(); });
  new PerformanceObserver((list) => { for (const { value } of list.getEntries()) arrival.shift += value; })
    .observe({ type: "layout-shift", buffered: true });
  const poll = setInterval(() => {
    if (!Object.keys(document.querySelector(".price") ?? {}).some((key) => key.startsWith("__reactFiber"))) return;
    arrival.hydratedMs = performance.now();
    clearInterval(poll);
  }, 1);`;

/** Median times from the start of a first visit to a product page, and the worst layout shift. */
export async function priceArrival({ edgeUrl }: Site): Promise<Arrival> {
  const runs: Arrival[] = [];
  while (runs.length < RUNS) {
    const arrival = await asNewcomer(async (page) => {
      await page.evaluateOnNewDocument(WATCH_ARRIVAL);
      await page.goto(edgeUrl + PATHS.product, { waitUntil: "networkidle0" });
      await page.waitForFunction("arrival.pricedMs && arrival.hydratedMs");
      return page.evaluate("arrival");
    });
    runs.push(arrival as Arrival);
  }
  return {
    pricedMs: median(runs.map((run) => run.pricedMs)),
    hydratedMs: median(runs.map((run) => run.hydratedMs)),
    shift: Math.max(...runs.map((run) => run.shift)),
  };
}
