import { type ReactNode, useSyncExternalStore } from "react";
import { createRoot } from "react-dom/client";
import { BADGE } from "@/lib/platform/i18n/badge";
import type { Locale } from "@/lib/platform/i18n/locale";
import { arrivalOf, priceSourceOf } from "../arrival";
import { parseCacheStatus } from "../cache-status";
import { Freshness } from "../components/freshness";
import { HopBadges, OutcomeBadge } from "../components/outcome-badge";
import { inspectorUrl } from "../links";

export function mountPanel(popover: HTMLElement): void {
  createRoot(popover).render(<BadgePanel locale={popover.lang as Locale} />);
}

/** How this very page and its prices arrived. It reads what the browser recorded, and asks the shop nothing. */
function BadgePanel({ locale }: { locale: Locale }): ReactNode {
  const t = BADGE[locale];
  const navigation = performance.getEntriesByType("navigation")[0] as PerformanceNavigationTiming;
  const { outcome, delivery, age, etag, rule } = arrivalOf(navigation);
  const since = performance.timeOrigin + navigation.responseStart;
  const { pathname, search } = location;
  return (
    <section className="stack small" aria-label={t.title}>
      <h2>{t.title}</h2>
      <p className="row">
        <strong>{t.page}</strong>
        {delivery === "stored" && <OutcomeBadge phase="hit">{t.browser}</OutcomeBadge>}
        {outcome !== "unknown" && <HopBadges hops={[{ cache: "edge", outcome }]} />}
      </p>
      <p>
        {delivery === "stored"
          ? `${t.deliveries.stored} ${t.outcomes[outcome]}`
          : `${t.outcomes[outcome]} ${t.deliveries[delivery]}`}
      </p>
      <Freshness age={age} outcome={outcome} since={since} rule={rule} locale={locale} />
      {etag && (
        <p>
          ETag <code>{etag}</code>
        </p>
      )}
      <Prices locale={locale} />
      {!pathname.startsWith("/inspect") && <a href={inspectorUrl(pathname + search)}>{t.inspect}</a>}
    </section>
  );
}

function onPrices(notify: () => void): () => void {
  document.addEventListener("prices", notify);
  return () => document.removeEventListener("prices", notify);
}

function Prices({ locale }: { locale: Locale }): ReactNode {
  const t = BADGE[locale];
  const answer = useSyncExternalStore(onPrices, () => window.lastPrices);
  const hops = parseCacheStatus(answer?.cacheStatus ?? "");
  return (
    <>
      <p className="row">
        <strong>{t.prices}</strong>
        <HopBadges hops={hops} />
      </p>
      <p>{answer ? t.sources[priceSourceOf(hops)] : t.noPrices}</p>
    </>
  );
}
