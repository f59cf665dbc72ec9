import type { ParametersOf } from "../../model/catalogue";
import type { Lab } from "../../rig/lab";
import { forEachKey } from "../../rig/numbers";
import { type AssetOutcome, measureAssets, NAMINGS } from "./assets";
import { CARTS, type CookieOutcome, measureCookies, VARIES } from "./cookies";
import { measurePrices, PRICE_WAYS, type PriceOutcome, type PriceWay } from "./prices";
import { measureRevalidation, type Revalidation, WINDOWS } from "./revalidation";

export type Parameters = ParametersOf<"edge">;

export interface Measured {
  prices: Record<PriceWay, PriceOutcome>;
  carts: Record<keyof typeof CARTS, CookieOutcome>;
  vary: Record<keyof typeof VARIES, CookieOutcome>;
  revalidation: Record<keyof typeof WINDOWS, Revalidation>;
  assets: Record<keyof typeof NAMINGS, AssetOutcome>;
}

export async function run(lab: Lab, { products, shoppers, renderMs, watchSeconds }: Parameters): Promise<Measured> {
  await lab.stock(products);
  lab.progress(0.1, "Changing prices under cached pages");
  const prices = await forEachKey(PRICE_WAYS, (way) => measurePrices(lab, way, products));
  lab.progress(0.35, "Shopping with cookies");
  const carts = await forEachKey(CARTS, (way) => measureCookies(CARTS[way], shoppers));
  const vary = await forEachKey(VARIES, (way) => measureCookies(VARIES[way], shoppers));
  lab.progress(0.45, "Watching a slow page expire");
  const revalidation = await forEachKey(WINDOWS, (way) =>
    measureRevalidation(lab, WINDOWS[way].swr, renderMs, watchSeconds),
  );
  lab.progress(0.9, "Fetching scripts across a deploy");
  const assets = await forEachKey(NAMINGS, (way) => measureAssets(NAMINGS[way], shoppers));
  return { prices, carts, vary, revalidation, assets };
}
