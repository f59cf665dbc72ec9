import type { ReactNode } from "react";
import { formatNumber } from "@/lib/platform/i18n/format";
import type { Job } from "@/lib/price-jobs/types";

/** Those that are empty are left out. */
export function Facts({ facts, className = "" }: { facts: Record<string, ReactNode>; className?: string }): ReactNode {
  const shown = Object.entries(facts).filter(([, fact]) => fact);
  return (
    <dl className={`job-facts ${className}`}>
      {shown.map(([name, fact]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{fact}</dd>
        </div>
      ))}
    </dl>
  );
}

export function CacheEffects({ caches }: Pick<Job, "caches">): ReactNode {
  const { keysInvalidated, tagsPurged, productPagesPurged, freshAfterMs } = caches;
  const figures = {
    "Redis keys invalidated": formatNumber(keysInvalidated, "en"),
    "Product pages purged": formatNumber(productPagesPurged, "en"),
    "Listing tags purged": formatNumber(tagsPurged.length - productPagesPurged, "en"),
    "From commit to fresh": freshAfterMs === null ? "–" : `${formatNumber(freshAfterMs, "en")} ms`,
  };
  return (
    <section className="panel stack">
      <h2>What it did to the caches</h2>
      <Facts className="large" facts={figures} />
      <p className="muted small">
        A product page holds no price, so it stays at the edge. Only pages that choose or order goods by price are
        purged. The time is the longest that any of the job's commits took to reach every origin's prices.
      </p>
      {tagsPurged.length > 0 && (
        <details>
          <summary>Tags</summary>
          <pre>{tagsPurged.join(" ")}</pre>
        </details>
      )}
    </section>
  );
}
