import assert from "node:assert/strict";
import { createWriteStream, openAsBlob } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { percentile } from "@/learn/lab/rig/numbers";
import { timed } from "@/learn/lab/rig/time";
import type { CatalogImport } from "@/lib/import/types";
import { idsFrom, okJson, readPrices } from "../answers";
import { buy } from "../drill/clients";
import { Traffic } from "../drill/traffic";
import { ms, whole } from "../report";
import type { Rig } from "../rig";

const SIZES = ["S", "M", "L", "XL"];
const GOODS = ["shirt", "jumper", "coat", "dress", "apron", "gloves", "scarf"];
const CLOTHS = ["Linen", "Merino", "Denim", "Corduroy", "Silk"];

/** Shopify's export of products in four sizes, each with an HTML description. One in ten is on sale. */
function* shopifyFile(prefix: string, variants: number): Generator<string> {
  yield "Handle,Title,Body (HTML),Vendor,Type,Tags,Published,Option1 Name,Option1 Value,Variant SKU,Variant Grams,Variant Inventory Tracker,Variant Inventory Qty,Variant Inventory Policy,Variant Price,Variant Compare At Price,Image Src,Status\n";
  for (let n = 0; n < variants / SIZES.length; n++) {
    const kind = GOODS[n % GOODS.length];
    const name = `${CLOTHS[n % CLOTHS.length]} ${kind} ${prefix}${n}`;
    const body = `<p>${name}, cut and sewn in a small workshop.</p><ul><li>Wash it cold</li><li>Dry it flat</li></ul>`;
    const price = 100_000 + (n % 500) * 1000;
    yield SIZES.map((size, index) => {
      const head = index === 0 ? `${name},"${body}",Workshop,${kind},new,TRUE,Size` : ",,,,,,";
      const prices = `${price}.00,${n % 10 === 0 ? price + 50_000 : ""}`;
      return `${prefix}-${n},${head},${size},${prefix}-${n}-${size},300,shopify,${n % 40},deny,${prices},,${index === 0 ? "active" : ""}\n`;
    }).join("");
  }
}

/** Times some work while shoppers read prices and check out through the edge. */
async function withShoppers(
  { stack }: Rig,
  measure: string,
  target: string,
  work: () => Promise<unknown>,
): Promise<object> {
  const traffic = new Traffic();
  traffic.repeat(5, () => traffic.record("edge price", (signal) => readPrices(stack.edgeUrl, idsFrom(1, 24), signal)));
  traffic.repeat(50, () => buy(traffic, stack.edgeUrl));
  const tookMs = await timed(work).finally(() => traffic.stop());
  const { requests } = traffic.history;
  const p99 = (kind: string): string =>
    ms(
      percentile(
        requests.flatMap((one) => (one.kind === kind ? one.endedAt - one.startedAt : [])),
        0.99,
      ),
    );
  const failed = requests.filter(({ ok }) => !ok).length;
  return {
    measure,
    target,
    result: `${(tookMs / 1000).toFixed(1)} s`,
    "price p99": p99("edge price"),
    "checkout p99": p99("checkout"),
    failed,
  };
}

/** Imports as many variants as the shop has products, and then ten times as many. Each time runs from the upload to `done`. */
export async function measureImport(rig: Rig): Promise<object[]> {
  const { stack, size, sql, origin } = rig;
  const headers = { authorization: `Bearer ${stack.adminToken}` };
  const file = join(stack.dataDir, "catalogue.csv");

  async function importFile(expectedChanges: number): Promise<void> {
    const imports = `${origin}/api/admin/imports`;
    let job = await okJson<CatalogImport>(fetch(imports, { method: "POST", headers, body: await openAsBlob(file) }));
    while (job.status === "running")
      job = await sleep(50).then(() => okJson(fetch(`${imports}/${job.id}`, { headers })));
    assert.deepEqual([job.status, job.created + job.updated], ["done", expectedChanges]);
  }

  async function exportFile(): Promise<void> {
    const response = await fetch(`${stack.edgeUrl}/api/admin/catalog-export`, { headers });
    assert.ok(response.ok && response.body);
    await pipeline(response.body, createWriteStream(file));
  }

  await sql`UPDATE products SET stock = NULL WHERE id <= 100`;
  await withShoppers(rig, "", "", () => sleep(2000));
  const rows = [await withShoppers(rig, "Shoppers alone", "", () => sleep(5000))];
  let inShop = size;
  for (const [prefix, times, target] of [
    ["a", 1, "15 s"],
    ["b", 10, "about ten times that"],
  ] as const) {
    const count = Math.ceil((size * times) / SIZES.length) * SIZES.length;
    inShop += count;
    await pipeline(shopifyFile(prefix, count), createWriteStream(file));
    rows.push(
      await withShoppers(rig, `Import ${whole(count)} new variants`, target, () => importFile(count)),
      await withShoppers(rig, "Import the same file again", "no change", () => importFile(0)),
      await withShoppers(rig, `Export ${whole(inShop)} variants`, "", exportFile),
    );
    if (times === 1) rows.push(await withShoppers(rig, "Import that export", "no change", () => importFile(0)));
  }
  return rows;
}
