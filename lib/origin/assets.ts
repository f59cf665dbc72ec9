import { matchesEtag, weakEtag } from "@cho-pho/cache/http";
import type { Queryable } from "@/db/client";
import { drawSocialImage } from "@/lib/catalog/social/images";
import { brandedImagePath } from "@/lib/catalog/social/path";
import { type Asset, dropUnusedAssets, keepAssets, readAsset } from "@/lib/platform/assets/store";
import { Problem } from "@/lib/platform/http/problem";
import { monogram } from "@/lib/platform/shop";
import { workQueue } from "@/lib/platform/work-queue";
import { type Exchange, send } from "./exchange";

/** This build's own files, which are served even while PostgreSQL is away. */
const built = new Map<string, Asset>();
const drawing = workQueue({ concurrency: 1, queueLength: 100, loadTimeoutMs: 20_000 });

/** Shares this build's files with the other origins. It must finish before a page that names them is served. */
export async function publishBuild(sql: Queryable, assets: Asset[]): Promise<void> {
  for (const asset of assets) built.set(asset.path, asset);
  await keepAssets(sql, assets);
}

export async function sweepAssets(sql: Queryable): Promise<void> {
  await keepAssets(sql, [...built.values()]);
  await dropUnusedAssets(sql);
}

export async function serveAsset(exchange: Exchange): Promise<void> {
  const { path, request } = exchange;
  const { sql, catalog } = exchange.services;
  let asset = built.get(path) ?? (await readAsset(sql, path));
  if (!asset && exchange.match?.name === "socialImage") {
    const shop = await catalog.shop();
    // An image that was never drawn under the shop's earlier name, colour or logo cannot be drawn now, so its address
    // redirects to the current image.
    const branded = brandedImagePath(path, shop);
    if (branded !== path) return send(exchange, 307, { Location: branded }, "");
    asset = await drawSocialImage(sql, drawing, shop, path);
  }
  if (!asset) throw new Problem(404, "There is no such file. Its hash may be wrong.");
  const headers = { ETag: weakEtag(path), "X-Content-Type-Options": "nosniff" };
  if (matchesEtag(request.headers["if-none-match"], headers.ETag)) return send(exchange, 304, headers);
  send(exchange, 200, { ...headers, "Content-Type": asset.contentType }, asset.body);
}

/** Browsers and crawlers ask for the icon at fixed addresses. `serveLantern` sends the market's, from `public/`. */
export async function serveIcon(exchange: Exchange, serveLantern: () => Promise<void> | void): Promise<void> {
  const { shop: source, sql } = exchange.services;
  const shop = await source.recent();
  const logo = shop.logo && (await readAsset(sql, shop.logo.icon));
  const body = logo?.body ?? monogram(shop);
  if (!body) return serveLantern();
  const type = logo?.contentType ?? "image/svg+xml";
  send(exchange, 200, { "Content-Type": type, "X-Content-Type-Options": "nosniff" }, body);
}
