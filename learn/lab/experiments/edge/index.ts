import type { ParametersOf } from "../../model/catalogue";
import { combine } from "../../model/compare";
import type { Findings } from "../../model/result";
import type { Lab } from "../../rig/lab";
import { hashedAssets } from "./assets";
import { cookies } from "./cookies";
import { pricePlacement } from "./prices";
import { staleWhileRevalidate } from "./revalidation";

export async function edge(
  lab: Lab,
  { products, shoppers, renderMs, watchSeconds }: ParametersOf<"edge">,
): Promise<Findings> {
  await lab.stock(products);
  lab.progress(0.1, "Changing prices under cached pages");
  const prices = await pricePlacement(lab, products);
  lab.progress(0.35, "Shopping with cookies");
  const carts = await cookies(shoppers);
  lab.progress(0.45, "Watching a slow page expire");
  const revalidation = await staleWhileRevalidate(lab, renderMs, watchSeconds);
  lab.progress(0.9, "Fetching scripts across a deploy");
  return combine(prices, carts, revalidation, await hashedAssets(shoppers));
}
