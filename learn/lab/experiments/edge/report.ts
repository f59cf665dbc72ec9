import { count, figure, percentage } from "../../model/format";
import type { Findings } from "../../model/result";
import type { CookieOutcome } from "./cookies";
import type { Measured, Parameters } from "./run";
import { assetSection, cookieSection, priceSection, revalidationSection } from "./sections";

export function report(measured: Measured, parameters: Parameters): Findings & Measured {
  const { prices, carts, vary, revalidation, assets } = measured;
  const hitRatio = ({ hits, views }: CookieOutcome): string => percentage(hits / views);
  return {
    ...measured,
    sections: [priceSection, cookieSection, revalidationSection, assetSection].map((section) =>
      section(measured, parameters),
    ),
    paragraph:
      `With the price in the HTML, a price change left ${count(prices.inside.staleViews, "stale view")}, or else cost ` +
      `${count(prices.insidePurged.purgedPages, "purged page")} and ${count(prices.insidePurged.renders, "render")}. Split out, it ` +
      `left ${count(prices.split.staleViews, "stale view")} and cost ${count(prices.split.renders, "render")}, for one small ` +
      `request to the origin with each view. A cart marked public showed a stranger's cart in ${figure(carts.public.leaks)} of ` +
      `${count(carts.public.views, "view")}; the shop's did in ${figure(carts.shop.leaks)}. Vary: Cookie keeps one copy a shopper, ` +
      `and gave a hit ratio of ${hitRatio(vary.varyCookie)} against ${hitRatio(vary.shop)}. When a page expired, ` +
      `${count(revalidation.without.waited, "view")} waited for the origin without stale-while-revalidate, and ` +
      `${figure(revalidation.shop.waited)} with it. Hashed names saved ${percentage(1 - assets.hashed.originBytes / assets.uncached.originBytes)} ` +
      `of the origin's bytes and served ${count(assets.hashed.oldFiles, "old file")} after the deploy, where plain names kept as ` +
      `long served ${figure(assets.forever.oldFiles)}.`,
  };
}
