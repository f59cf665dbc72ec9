import type { Locale } from "@/lib/platform/i18n/locale";
import type { Settings } from "@/lib/platform/settings";
import { pathTo } from "@/lib/routes";
import type { TourProduct } from "../tour";

export interface Step {
  name: string;
  title: string;
  text: string;
  /** What to do, and what to look for. */
  task: string;
  path: string;
}

/** The four policies, each on a real URL of one product, and then a change to its price. */
export function tourSteps(
  { id, name, picture }: TourProduct,
  { PAGE_TTL, PAGE_SWR }: Settings,
  locale: Locale,
): Step[] {
  const page = pathTo("product", locale, id);
  return [
    {
      name: "Pages",
      title: "A page is the same for everyone",
      text: `The page for ${name} holds no price, no stock and nothing about you. So the edge, a cache in front of the shop, keeps one copy for all visitors: fresh for ${PAGE_TTL} seconds, then stale for ${PAGE_SWR} more while it checks for a newer one.`,
      task: "Ask again. The answer is a hit, and Age says how old the copy is. The shop behind the edge does no work.",
      path: page,
    },
    {
      name: "Pictures",
      title: "A picture never changes",
      text: "The end of this file's name is a hash of its bytes. Another picture would get another name, so every cache may keep this one for a year. Scripts, styles and fonts are named the same way.",
      task: "Look for immutable: a browser that has this file never asks for it again.",
      path: picture,
    },
    {
      name: "Prices",
      title: "A price is asked for every time",
      text: "Each page view fetches its prices in one small request that no browser or edge may store. The shop answers it from its own memory, or else from Redis: two caches that it can correct the moment a price changes.",
      task: "Ask again. The edge stands aside, and the shop has a hit. In Cache-Status, detail=memory means that it did not even ask Redis.",
      path: pathTo("price", "en", id),
    },
    {
      name: "Carts",
      title: "A cart is yours alone",
      text: "A shared cache that kept your cart would show it to the next visitor. So carts, orders and accounts are private, and so is every address that has not been listed as public.",
      task: "Ask as often as you like. It is never a hit, and it has no Age.",
      path: pathTo("cart", locale),
    },
    {
      name: "A price change",
      title: "Change the price, and keep the page",
      text: `Here is the page for ${name} again, beside its live price. When the price changes, PostgreSQL announces it and the shop stops using the old one, in its memory and in Redis. The page never held the price, so it is not purged.`,
      task: "Change the price. The new one shows at once, while the page keeps its ETag, stays a hit, and its Age goes on rising. This step asks the edge every second.",
      path: page,
    },
  ];
}
