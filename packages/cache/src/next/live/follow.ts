/// <reference lib="dom" />
import { CHANGED, LIVE_METRIC } from "./marks.ts";

const POLL_MS = 2500;
/** How often it looks, without a request, whether the address has changed. */
const TICK_MS = 250;
/** A page may be put together from a prefetch and a navigation, each with a mark of its own. */
const MARKS_A_PAGE = 3;

function pageOf(href: string): string {
  const url = new URL(href);
  url.searchParams.delete("_rsc");
  return url.pathname + url.search;
}

/** A cached page is asked for its own headers, so a CDN can answer, and a proxy still checks the login. */
async function hasChanged(page: string, mark: string): Promise<boolean> {
  const { status, headers } = await fetch(mark[0] === "/" ? mark : location.origin + page, {
    method: "HEAD",
    redirect: "manual",
  });
  const timing = headers.get("server-timing") ?? "";
  return status === CHANGED || (timing.includes(LIVE_METRIC) && !timing.includes(mark));
}

/** Calls `refresh` when the visible page is outdated. It returns what stops it. */
export function followPages(refresh: () => void): () => void {
  const marks = new Map<string, string[]>();
  const timesUnmarked = new Map<string, number>();
  let [shown, askedAt, isAsking] = [pageOf(location.href), performance.now(), false];

  function note(entries: PerformanceEntry[]): void {
    for (const { name, entryType, serverTiming = [] } of entries as PerformanceResourceTiming[]) {
      const mark = serverTiming.find((metric) => metric.name === LIVE_METRIC)?.description;
      if (!mark || (entryType === "resource" && !name.includes("_rsc"))) continue;
      marks.set(pageOf(name), [...new Set(marks.get(pageOf(name))).add(mark)].slice(-MARKS_A_PAGE));
    }
  }

  async function isOutdated(page: string): Promise<boolean> {
    const known = marks.get(page);
    // Its response may still be on its way. Otherwise one refresh brings a mark, or there will never be one.
    timesUnmarked.set(page, known ? 0 : (timesUnmarked.get(page) ?? 0) + 1);
    if (!known) return timesUnmarked.get(page) === 2;
    const changes = await Promise.all(known.map((mark) => hasChanged(page, mark).catch(() => false)));
    return changes.includes(true) && marks.delete(page);
  }

  async function tick(): Promise<void> {
    const page = pageOf(location.href);
    if (document.hidden || isAsking || (page === shown && performance.now() - askedAt < POLL_MS)) return;
    // The page that was just left is asked about once more, because its layouts are still on show.
    const pages = [...new Set([page, shown])];
    [shown, askedAt, isAsking] = [page, performance.now(), true];
    if ((await Promise.all(pages.map(isOutdated))).includes(true)) refresh();
    isAsking = false;
  }

  note(performance.getEntriesByType("navigation"));
  const observer = new PerformanceObserver((list) => note(list.getEntries()));
  observer.observe({ type: "resource", buffered: true });
  const timer = setInterval(tick, TICK_MS);
  return () => {
    clearInterval(timer);
    observer.disconnect();
  };
}
