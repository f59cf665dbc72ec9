import type { ReactNode } from "react";
import { call } from "@/components/browser/inline";
import { MAX_LINES } from "@/lib/checkout/cart/limits";
import type { Cart } from "@/lib/checkout/cart/read";
import { allowInlineScript } from "@/lib/platform/http/request-context";
import { CART } from "@/lib/platform/i18n/cart";
import type { Locale } from "@/lib/platform/i18n/locale";
import { DRAFT_FORM, DraftButton } from "./draft-link";

const NOTICE = "prices-moved";

/** Compares each answer of the price API with the prices on the page. It runs from the HTML: see `browser/inline.ts`. */
function followPrices(formId: string, noticeId: string, lines: [id: number, price: number][]): void {
  const form = document.getElementById(formId) as HTMLFormElement;
  // The total on Place order must not change under a finger that is about to press it.
  let mayReload = !form.elements.namedItem("expectedTotal");
  for (const type of ["input", "submit"]) {
    form.addEventListener(type, () => {
      mayReload = false;
    });
  }
  document.addEventListener("prices", () => {
    const prices = window.shownPrices ?? [];
    if (prices.some(({ unconfirmed }) => unconfirmed)) return;
    const moved = lines.some(([id, price]) => prices.find((live) => live.id === id)?.price !== price);
    if (moved && mayReload) location.reload();
    else document.getElementById(noticeId)?.toggleAttribute("hidden", !moved);
  });
}

/** Keeps an open cart's prices true. An untouched cart renews itself, and a form in use offers to. `path` is its page. */
export function LivePrices({ locale, cart, path }: { locale: Locale; cart: Cart; path: string }): ReactNode {
  // Carts joined at a sign-in can have more lines than one price request takes.
  const lines = cart.lines.slice(0, MAX_LINES).map(({ productId, price }): [number, number] => [productId, price]);
  return (
    <>
      <div id={NOTICE} className="notice warn row" role="alert" hidden suppressHydrationWarning>
        {CART[locale].pricesMoved}
        <DraftButton className="button small" name="to" value={path}>
          {CART[locale].showPrices}
        </DraftButton>
      </div>
      {lines.map(([id]) => (
        <span key={id} data-price={id} hidden />
      ))}
      <script>{allowInlineScript(call(followPrices, DRAFT_FORM, NOTICE, lines).source)}</script>
    </>
  );
}
