import { count, duration, figure } from "../../model/format";
import type { Bars, Section } from "../../model/result";
import { keysOf } from "../../rig/numbers";
import { FILE_BYTES, FILES, NAMINGS } from "./assets";
import { CARTS, VARIES } from "./cookies";
import { PRICE_WAYS } from "./prices";
import { TTL_SECONDS, WINDOWS } from "./revalidation";
import type { Measured, Parameters } from "./run";

/** The shop's way comes last in each list. */
function bars<Way extends string>(
  title: string,
  ways: Record<Way, { name: string }>,
  value: (way: Way) => number,
): Bars {
  const all = keysOf(ways);
  const tone = (way: Way): "green" | "red" => (way === all.at(-1) ? "green" : "red");
  return {
    kind: "bars",
    title,
    bars: all.map((way) => ({ name: ways[way].name, value: value(way), tone: tone(way) })),
  };
}

export function priceSection({ prices }: Measured, { products }: Parameters): Section {
  return {
    title: "Where the price goes",
    note: `Each edge holds ${count(products, "product page")}. All prices change, and each page is viewed again on each edge.`,
    charts: [
      bars("Views with the old price", PRICE_WAYS, (way) => prices[way].staleViews),
      bars("Pages rendered again", PRICE_WAYS, (way) => prices[way].renders),
    ],
    table: {
      columns: ["Price", "Stale views", "Pages purged", "Renders", "Price requests", "Loads"],
      rows: keysOf(PRICE_WAYS).map((way) => {
        const { staleViews, purgedPages, renders, priceRequests, loads } = prices[way];
        return [PRICE_WAYS[way].name, staleViews, purgedPages, renders, priceRequests, loads];
      }),
    },
  };
}

export function cookieSection({ carts, vary }: Measured, { shoppers }: Parameters): Section {
  return {
    title: "Cookies",
    note:
      `${shoppers} shoppers each open their cart twice, then one product page twice. The shop's edge keeps cookies from ` +
      "cached routes, so the faulty ways send a copy under another header name, and vary on that.",
    charts: [
      bars("Views of a stranger's cart", CARTS, (way) => carts[way].leaks),
      bars("Renders of the one product page", VARIES, (way) => vary[way].renders),
    ],
  };
}

export function revalidationSection({ revalidation }: Measured, { renderMs }: Parameters): Section {
  const ways = keysOf(WINDOWS);
  return {
    title: "stale-while-revalidate",
    note: `A page that takes ${duration(renderMs)} to render is fresh for ${TTL_SECONDS} s, and is viewed steadily.`,
    charts: [
      {
        kind: "lines",
        title: "Time to the page",
        x: { unit: "s" },
        y: { unit: "ms" },
        series: ways.map((way) => ({
          name: WINDOWS[way].name,
          tone: way === "shop" ? "green" : "red",
          points: revalidation[way].latency,
        })),
      },
    ],
    table: {
      columns: ["stale-while-revalidate", "Views", "Waited", "Renders"],
      rows: ways.map((way) => [
        WINDOWS[way].name,
        revalidation[way].views,
        revalidation[way].waited,
        revalidation[way].renders,
      ]),
    },
  };
}

export function assetSection({ assets }: Measured, { shoppers }: Parameters): Section {
  return {
    title: "Hashed assets",
    note: `${shoppers} new shoppers each fetch ${FILES} scripts of ${figure(FILE_BYTES / 1000)} kB. Half way, a deploy changes one script.`,
    charts: [{ ...bars("Sent by the origin", NAMINGS, (way) => assets[way].originBytes / 1000), unit: "kB" }],
    table: {
      columns: ["Scripts", "Origin requests", "Origin kB", "Old files served"],
      rows: keysOf(NAMINGS).map((way) => [
        NAMINGS[way].name,
        assets[way].originRequests,
        assets[way].originBytes / 1000,
        assets[way].oldFiles,
      ]),
    },
  };
}
