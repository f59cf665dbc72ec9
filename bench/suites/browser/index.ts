import type { Row } from "../../report";
import type { Rig } from "../../rig";
import { lighthouseScores } from "./lighthouse";
import { idleRequests, javascriptBytes, priceArrival } from "./loading";
import { pressToBareTitle, pressToTitle, rendersOfOneProduct } from "./navigation";
import { PATHS } from "./site";

/** The storefront as Chromium meets it, through the edge. */
export async function measureBrowser({ stack: site }: Rig): Promise<Row[]> {
  const bytes = await javascriptBytes(site);
  const idle = await idleRequests(site);
  const price = await priceArrival(site);
  const rows: Row[] = [
    {
      measure: "JavaScript on a product page, gzipped",
      target: "150 kB or less",
      result: `${(bytes / 1000).toFixed(1)} kB`,
    },
    {
      measure: "Requests for a cold listing, idle for 5 s",
      target: "45 or fewer, at most 2 at the origin",
      result: `${idle.sent}, ${idle.atOrigin} at the origin`,
    },
    {
      measure: "Press to title, after 200 ms of hover",
      target: "32 ms or less",
      result: await pressToTitle(site.edgeUrl),
    },
    { measure: "The same between two bare pages", target: "", result: await pressToBareTitle() },
    {
      measure: "Price on screen",
      target: "before hydration; layout shift 0",
      result: `${price.pricedMs.toFixed(0)} ms, hydration at ${price.hydratedMs.toFixed(0)} ms; layout shift ${price.shift}`,
    },
    {
      measure: "One product reached from home, a listing and search",
      target: "one render",
      result: `${await rendersOfOneProduct(site)}`,
    },
  ];
  for (const [name, path] of Object.entries(PATHS)) {
    rows.push({
      measure: `Lighthouse, mobile: ${name}`,
      target: "98 or more in every category",
      result: await lighthouseScores(site.edgeUrl + path),
    });
  }
  return rows;
}
