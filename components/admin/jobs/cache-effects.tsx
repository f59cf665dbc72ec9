import type { ReactNode } from "react";
import { formatNumber } from "@/lib/platform/i18n/format";
import type { Job } from "@/lib/price-jobs/types";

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
      <dl className="job-facts large">
        {Object.entries(figures).map(([name, figure]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{figure}</dd>
          </div>
        ))}
      </dl>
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
