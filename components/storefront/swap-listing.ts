const CLAIMS = "#listing-claims";

/** The claims of the listing in a document, as JSON. Two copies with the same claims show the same products. */
export function claimsIn(page: Document): string | undefined {
  return page.querySelector<HTMLElement>(CLAIMS)?.dataset.claims;
}

/**
 * Puts a newer copy of the listing in place of the one on show. Unlike a reload, it keeps the scroll position, the
 * focus, what the shopper has typed, and the pictures and prices of the products that stay.
 */
export function swapListing(newer: Document): void {
  const [shown, fresh] = [document, newer].map((page) => page.querySelector(CLAIMS)?.closest("main > *"));
  if (!shown || !fresh || claimsIn(newer) === claimsIn(document)) return;
  const { scrollX, scrollY } = window;
  const focused = document.activeElement;
  const focusedLink = shown.contains(focused) ? focused?.getAttribute("href") : null;

  for (const tag of fresh.querySelectorAll<HTMLElement>("[data-price]")) {
    const card = shown.querySelector(`[data-price="${tag.dataset.price}"]`)?.closest("li");
    if (card) tag.closest("li")?.replaceWith(card);
  }
  const typedIn = shown.querySelector(".jump");
  if (typedIn) fresh.querySelector(".jump")?.replaceWith(typedIn);
  shown.replaceChildren(...fresh.childNodes);

  const successor = focusedLink && shown.querySelector(`a[href="${CSS.escape(focusedLink)}"]`);
  const target = focused?.isConnected ? focused : successor;
  if (target instanceof HTMLElement) target.focus({ preventScroll: true });
  scrollTo(scrollX, scrollY);
  document.dispatchEvent(new Event("pricetags"));
}
