import type { PriceMessages } from "@/lib/platform/i18n/prices";
import type { PriceLine } from "@/lib/pricing/price-lines";
import type { Price } from "@/lib/pricing/prices";
import type { PriceState } from "./watch-prices";

/** Fills the page's price tags. Their room is reserved, so nothing around them moves. */
export function paintPrices(
  t: PriceMessages,
  linesOf: (price: Price | undefined, detailed: boolean) => PriceLine[],
  dataId: string,
  withOffer: (jsonLd: string, price: Price | undefined) => string,
  tagOf: (price: Price) => string,
  productPath: string,
): (state: PriceState) => void {
  function fill(slot: Element, lines: PriceLine[]): void {
    // Most polls change nothing, and must not disturb a selection or a screen reader.
    if (slot.textContent === lines.map(([, , text]) => text).join("")) return;
    slot.replaceChildren(
      ...lines.map(([tag, className, textContent]) =>
        Object.assign(document.createElement(tag), { className, textContent }),
      ),
    );
  }

  /** Search engines that run scripts read the product's offer from its JSON-LD. */
  function markOffer(price: Price | undefined): void {
    const data = document.getElementById(dataId);
    if (data) data.textContent = withOffer(data.textContent, price);
  }

  /** A group's card opens the variant whose price it shows. */
  function pointCard(slot: Element, { id, group }: Price): void {
    const link = slot.parentElement?.querySelector<HTMLElement>("a[data-first]");
    link?.setAttribute("href", (group?.first && link.dataset.first) || productPath + id);
  }

  return (state) => {
    if (typeof state === "string") markOffer(undefined);
    document.getElementById("price-failure")?.toggleAttribute("hidden", state !== "failed");
    // What the shopper's own unpaid order holds is not sold out to them.
    const held = /(?:^|; )held=([\d.]+)/.exec(document.cookie)?.[1]?.split(".") ?? [];
    for (const slot of document.querySelectorAll<HTMLElement>(".price[data-price]")) {
      if (typeof state === "string") {
        fill(slot, state === "failed" ? [["span", "muted", t.failed]] : []);
        continue;
      }
      const price = state.find((price) => tagOf(price) === slot.dataset.price);
      const detailed = slot.classList.contains("detailed");
      const isHeld = held.includes(`${price?.id}`);
      const lines = linesOf(price, detailed);
      fill(
        slot,
        lines.map((line) => (isHeld && line[2] === t.soldOut ? ["span", "status badge warn", t.held] : line)),
      );
      if (price?.group) pointCard(slot, price);
      if (!detailed) continue;
      document.getElementById("buy")?.toggleAttribute("disabled", !price || (price.stock === 0 && !isHeld));
      markOffer(price);
    }
  };
}
