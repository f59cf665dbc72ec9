import { readAsset } from "@/lib/platform/assets/store";
import { monogram } from "@/lib/platform/shop";
import { type Exchange, send } from "./exchange";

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
