import { tagHeaders } from "@cho-pho/cache/http";
import { ANNOUNCED_TAGS_SQL } from "@cho-pho/cache/postgres";
import { tags } from "@/lib/catalog/tags";
import { pathTo } from "@/lib/routes";
import { compare } from "../../model/compare";
import { count } from "../../model/format";
import type { Findings } from "../../model/result";
import { CATEGORIES, NEW_PRICE, OLD_PRICE, setPrice, takeLoads } from "../../rig/database";
import type { Lab } from "../../rig/lab";
import { forEachKey, range, sum } from "../../rig/numbers";
import { LONG_TTL_MS, WAYS } from "../../ways";
import { priceSource } from "../../ways/sources";
import { EDGES, type Network, type Site, shopHeaders, withNetwork } from "./network";

const PRICE_WAYS = { inside: "In the HTML", insidePurged: "In the HTML, purged", split: "Split out (the shop)" };
type PriceWay = keyof typeof PRICE_WAYS;

/** All counted from the price change on. */
interface PriceOutcome {
  staleViews: number;
  purgedPages: number;
  renders: number;
  /** Requests for a price that reached the origin. */
  priceRequests: number;
  /** Products loaded from PostgreSQL, for pages and for prices. */
  loads: number;
}

export async function pricePlacement(lab: Lab, products: number): Promise<Findings> {
  const prices = await forEachKey(PRICE_WAYS, (way) => measurePrices(lab, way, products));
  const { inside, insidePurged, split } = prices;
  const { bars, table } = compare(PRICE_WAYS, prices);
  return {
    prices,
    sections: [
      {
        title: "Where the price goes",
        note: `Each edge holds ${count(products, "product page")}. All prices change, and each page is viewed again on each edge.`,
        charts: [bars("Views with the old price", "staleViews"), bars("Pages rendered again", "renders")],
        table: table("Price", {
          "Old prices": "staleViews",
          "Pages purged": "purgedPages",
          Renders: "renders",
          "Price requests": "priceRequests",
          Loads: "loads",
        }),
      },
    ],
    paragraph:
      `With the price in the HTML, a price change left ${count(inside.staleViews, "old price")}, or else cost ` +
      `${count(insidePurged.purgedPages, "purged page")} and ${count(insidePurged.renders, "render")}. Split out, it left ` +
      `${count(split.staleViews, "old price")} and cost ${count(split.renders, "render")}, for one small request to the ` +
      "origin with each view.",
  };
}

/** Every edge caches every product's page, all prices change, and every page is viewed again on every edge. */
async function measurePrices(lab: Lab, way: PriceWay, products: number): Promise<PriceOutcome> {
  const rows = WAYS.uncached(lab, priceSource(lab.sql, "page", LONG_TTL_MS));
  const prices = WAYS.shop(lab, priceSource(lab.sql, "price", LONG_TTL_MS));
  const ids = range(products);
  let renders = 0;

  const site: Site = async (path) => {
    const id = Number(path.split("/").at(-1));
    if (path === pathTo("price", "en", id)) return { headers: shopHeaders("live"), body: `${await prices.read([id])}` };
    renders++;
    const [price] = await rows.read([id]);
    const pageTags = [tags.product(id), tags.category(((id - 1) % CATEGORIES) + 1)];
    const body = `<h1>Product ${id}</h1>${way === "split" ? "" : `<p>${price}</p>`}`;
    return { headers: { ...shopHeaders("page"), ...tagHeaders(pageTags) }, body };
  };

  /** Returns how many views showed the old price. */
  async function viewAll({ get }: Network): Promise<number> {
    const perEdge = range(EDGES).map(async (edge) => {
      let old = 0;
      for (const id of ids) {
        const page = await get(edge, pathTo("product", "en", id));
        const { body } = way === "split" ? await get(edge, pathTo("price", "en", id)) : page;
        if (body.includes(String(OLD_PRICE))) old++;
      }
      return old;
    });
    return sum(await Promise.all(perEdge));
  }

  await reprice(lab, OLD_PRICE);
  return withNetwork(site, async (network) => {
    await viewAll(network);
    await takeLoads(lab.sql);
    renders = network.origin.requests = 0;

    const announced = await reprice(lab, NEW_PRICE);
    let purgedPages = 0;
    if (way === "split") purgedPages = await network.purge(announced);
    if (way === "insidePurged") purgedPages = await network.purge(ids.map(tags.product));

    const staleViews = await viewAll(network);
    const loads = sum((await takeLoads(lab.sql)).map((load) => load.keys));
    return { staleViews, purgedPages, renders, priceRequests: network.origin.requests - renders, loads };
  });
}

/** Returns the tags that the shop purges for this change, from the rows that its triggers wrote. */
function reprice(lab: Lab, price: number): Promise<string[]> {
  return lab.shop.write(async (tx) => {
    await setPrice(tx, "all", price);
    const announced = await tx.unsafe<{ tag: string; purge: boolean }[]>(ANNOUNCED_TAGS_SQL);
    return announced.flatMap(({ tag, purge }) => (purge ? tag : []));
  });
}
