import { drawSocialImage } from "@/lib/catalog/social/images";
import { loop, type Worker } from "@/lib/loop";
import { type Asset, dropUnusedAssets, keepAssets, readAsset } from "@/lib/platform/assets/store";
import { matchesEtag, weakEtag } from "@/lib/platform/http/etag";
import { Problem } from "@/lib/platform/http/problem";
import { type Exchange, send } from "./exchange";
import { perShop, type Shop } from "./services";

/** This build's own files, which are served even while PostgreSQL is away. */
const built = perShop("built assets", () => new Map<string, Asset>());

/** Shares this build's files with the other origins. It must finish before a page that names them is served. */
export async function publishBuild(shop: Shop, assets: Asset[]): Promise<void> {
  for (const asset of assets) built(shop).set(asset.path, asset);
  await keepAssets(shop.sql, assets);
}

export function startAssetKeeper(shop: Shop): Worker {
  return loop(shop.log, "asset keeper", 3_600_000, async () => {
    await keepAssets(shop.sql, [...built(shop).values()]);
    await dropUnusedAssets(shop.sql);
  });
}

export async function serveAsset(exchange: Exchange): Promise<void> {
  const { shop, path, request } = exchange;
  const asset = built(shop).get(path) ?? (await readAsset(shop.sql, path)) ?? (await drawSocialImage(shop, path));
  if (!asset) throw new Problem(404, "There is no such file. Its hash may be wrong.");
  const headers = { ETag: weakEtag(path), "X-Content-Type-Options": "nosniff" };
  if (matchesEtag(request.headers["if-none-match"], headers.ETag)) return send(exchange, 304, headers);
  send(exchange, 200, { ...headers, "Content-Type": asset.contentType }, asset.body);
}
