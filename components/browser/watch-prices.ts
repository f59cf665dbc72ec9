import type { Price } from "@/lib/pricing/prices";

export type PriceState = "loading" | "failed" | Price[];

/** How the last prices arrived: the detail of the `prices` event on `document`. */
interface PriceAnswer {
  url: string;
  cacheStatus: string | null;
}

declare global {
  interface Window {
    lastPrices?: PriceAnswer;
    /** What the page's tags show, in their order. It is unset while they show no prices. */
    shownPrices?: Price[];
    /** Milliseconds by which the server's clock is ahead of the shopper's, which may be wrong by hours. */
    clockOffset?: number;
  }
  interface Document {
    prerendering?: boolean;
  }
}

/**
 * Asks for all of a page's prices in one request, and again while the page is in sight and whenever they may have
 * changed unseen. A `pricetags` event on `document` tells it that the page now has other tags.
 */
export function watchPrices(
  endpoint: string,
  paint: (state: PriceState) => void,
  pollDelay: (failures: number) => number,
  queryFor: (tags: string[], filter?: string) => string,
  tagOf: (price: Price) => string,
): void {
  let current: Promise<unknown> | null = null;
  let pollTimer: number | undefined;
  let saleTimer: number | undefined;
  let pollAt = Infinity;
  let askedAt = 0;
  let failures = 0;

  function show(state: PriceState): void {
    window.shownPrices = typeof state === "string" ? undefined : state;
    paint(state);
  }

  async function load(url: string, tags: string[]): Promise<{ prices: Price[]; headers: Headers }> {
    const response = await fetch(url, { priority: "high", signal: AbortSignal.timeout(10_000) });
    if (!response.ok) throw new Error(response.statusText);
    const { prices, groups = [] } = await response.json();
    const known = new Map([...prices, ...groups].map((price: Price) => [tagOf(price), price]));
    return { prices: tags.flatMap((tag) => known.get(tag) ?? []), headers: response.headers };
  }

  async function ask(): Promise<void> {
    // A prerendered page may be opened minutes later, or never.
    if (current || document.prerendering || document.hidden) return;
    const slots = document.querySelectorAll<HTMLElement>("[data-price]");
    const tags = [...new Set(Array.from(slots, (slot) => slot.dataset.price as string))];
    if (tags.length === 0) return;
    const url = endpoint + queryFor(tags, document.querySelector<HTMLElement>("[data-filter]")?.dataset.filter);
    askedAt = Date.now();
    const request = load(url, tags).catch(() => null);
    current = request;
    const answer = await request;
    if (current !== request) return;
    current = null;
    const unconfirmed = answer?.prices.some((price) => price.unconfirmed);
    failures = answer ? 0 : failures + 1;
    const delay = pollDelay(unconfirmed ? 1 : failures);
    pollAfter(unconfirmed && delay === Infinity ? 10_000 : delay);
    clearTimeout(saleTimer);
    show(answer?.prices ?? "failed");
    if (!answer) return;

    const now = Date.parse(answer.headers.get("Date") ?? "") || Date.now();
    const ends = answer.prices.map(({ saleEndsAt }) => (saleEndsAt ? Date.parse(saleEndsAt) : Infinity));
    saleTimer = after(Math.max(Math.min(...ends) - now, 1000), restart);
    window.clockOffset = now - Date.now();
    window.lastPrices = { url, cacheStatus: answer.headers.get("Cache-Status") };
    document.dispatchEvent(new CustomEvent("prices", { detail: window.lastPrices }));
  }

  function after(delay: number, action: () => void): number | undefined {
    // setTimeout fires at once when given 2^31 ms, about 25 days, or more.
    return delay < Infinity ? window.setTimeout(action, Math.min(delay, 2 ** 31 - 1)) : undefined;
  }

  function pollAfter(delay: number): void {
    clearTimeout(pollTimer);
    pollAt = Date.now() + delay;
    pollTimer = after(delay, ask);
  }

  /** A shopper who comes back to an idle page does not wait out the long delay that was set while nobody was there. */
  function wake(): void {
    const delay = pollDelay(failures);
    if (!current && pollAt > askedAt + 3 * delay) pollAfter(askedAt + delay - Date.now());
  }

  /** Takes the prices off a page that goes out of sight, so that it cannot come back showing old ones. */
  function forget(): void {
    current = null;
    clearTimeout(pollTimer);
    clearTimeout(saleTimer);
    show("loading");
  }

  function restart(): void {
    forget();
    ask();
  }

  document.addEventListener("visibilitychange", () => (document.hidden ? forget() : ask()));
  document.addEventListener("prerenderingchange", ask);
  document.addEventListener("activity", wake);
  document.addEventListener("pricetags", () => {
    current = null;
    window.shownPrices = undefined;
    ask();
  });
  addEventListener("pagehide", forget);
  addEventListener("pageshow", (event) => event.persisted && ask());
  addEventListener("focus", ask);
  addEventListener("online", ask);
  document.querySelector("#price-failure button")?.addEventListener("click", restart);
  ask();
}
