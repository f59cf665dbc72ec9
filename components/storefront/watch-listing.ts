import { canGainProducts, isContradicted, type ListingClaims } from "./listing-claims";
import { claimsIn, swapListing } from "./swap-listing";

/** About as long as an edge keeps a page. */
const RECHECK_AFTER = 60_000;
const FIRST_PAUSE = 1000;
const LONGEST_PAUSE = 60_000;

/**
 * Keeps a visible listing true by fetching its own URL again, and returns a function that stops it. The request has no
 * cache buster, so the edge answers it, and any number of open pages cost the origin one render.
 */
export function watchListing(): () => void {
  const stop = new AbortController();
  const { signal } = stop;
  const polls = Number(document.querySelector<HTMLElement>("[data-price-poll]")?.dataset.pricePoll) > 0;
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  let checkedAt = Date.now();
  // Back takes the browser's copy, however old it is.
  let wasAway = navigation?.type === "back_forward";
  /** Fetches in a row that left the listing wrong, because they failed or the edge still held the old copy. */
  let misses = 0;
  let fetching = false;
  let timer: number | undefined;

  /** When the listing should be fetched again, by the shopper's clock. */
  function dueAt(): number {
    const claims: ListingClaims = JSON.parse(claimsIn(document) as string);
    if (window.shownPrices && isContradicted(claims, window.shownPrices)) return 0;
    if (!canGainProducts(claims)) return Infinity;
    if (wasAway) return 0;
    const expiry = (claims.validUntil ?? Infinity) - (window.clockOffset ?? 0);
    return Math.min(expiry, polls ? checkedAt + RECHECK_AFTER : Infinity);
  }

  function schedule(): void {
    clearTimeout(timer);
    if (fetching || document.hidden || document.prerendering || signal.aborted) return;
    const due = dueAt();
    // Without prices on show, a contradiction may only be out of view.
    const priced = window.shownPrices || !document.querySelector("[data-price]");
    if (due > Date.now() && priced) misses = 0;
    if (due === Infinity) return;
    const pause = misses && Math.min(FIRST_PAUSE * 2 ** (misses - 1), LONGEST_PAUSE);
    const wait = Math.max(due, checkedAt + pause) - Date.now();
    // A sale's start or end is the same moment on every open page, so the jitter spreads their requests out.
    const jitter = Math.random() * (wait > 0 ? 1000 : 250);
    timer = window.setTimeout(renew, Math.min(Math.max(wait, 0) + jitter, 2 ** 31 - 1));
  }

  async function renew(): Promise<void> {
    fetching = true;
    misses++;
    try {
      // By default the browser would answer from its own copy, under stale-while-revalidate.
      const response = await fetch(location.href, { cache: "no-cache", signal: AbortSignal.timeout(10_000) });
      // The list has shrunk, and this page of it is gone.
      if (response.ok && response.redirected) location.replace(response.url);
      else if (response.ok) {
        swapListing(new DOMParser().parseFromString(await response.text(), "text/html"));
        wasAway = false;
      }
    } catch {
      // The listing stays as it is, with live prices, until the next try.
    }
    fetching = false;
    checkedAt = Date.now();
    schedule();
  }

  function onVisibilityChange(): void {
    // A page that was prerendered a moment ago is as new as one that was just loaded.
    wasAway ||= document.hidden || Date.now() - checkedAt > FIRST_PAUSE;
    schedule();
  }

  document.addEventListener("prices", schedule, { signal });
  document.addEventListener("visibilitychange", onVisibilityChange, { signal });
  document.addEventListener("prerenderingchange", onVisibilityChange, { signal });
  schedule();
  return () => {
    stop.abort();
    clearTimeout(timer);
  };
}
