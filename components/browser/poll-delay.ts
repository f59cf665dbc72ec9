/**
 * Gives the milliseconds until a visible page's next price request, or Infinity if `PRICE_POLL` is 0. The delay doubles
 * with each failure, and grows once the shopper has done nothing for a minute, in both cases up to twelve times.
 * Whatever the shopper does is announced by an `activity` event on `document`.
 */
export function pollDelay(): (failures: number) => number {
  const seconds = Number(document.querySelector<HTMLElement>("[data-price-poll]")?.dataset.pricePoll);
  let activeAt = Date.now();

  function noteActivity(): void {
    activeAt = Date.now();
    document.dispatchEvent(new Event("activity"));
  }

  for (const type of ["pointermove", "pointerdown", "keydown", "wheel", "focus", "visibilitychange"]) {
    addEventListener(type, noteActivity, { passive: true });
  }
  return (failures) => {
    const idleMinutes = (Date.now() - activeAt) / 60_000;
    const backoff = Math.min(Math.max(2 ** failures, idleMinutes), 12);
    // The jitter spreads out pages that were opened, or failed, at the same moment.
    return seconds > 0 ? seconds * 1000 * backoff * (0.8 + 0.4 * Math.random()) : Infinity;
  };
}
