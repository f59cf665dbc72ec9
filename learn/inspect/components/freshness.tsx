import { type ReactNode, useState } from "react";
import { usePoll } from "@/components/use-poll";
import { BADGE } from "@/lib/platform/i18n/badge";
import type { Locale } from "@/lib/platform/i18n/locale";
import type { Outcome } from "../cache-status";
import { duration } from "../explain";
import type { Rule } from "../storage";
import "./freshness.css";

interface Props {
  /** As the answer gave it. */
  age: number | null;
  outcome: Outcome;
  /** When the answer came, in epoch milliseconds, if the browser is to count on from it. */
  since?: number;
  rule: Rule;
  locale?: Locale;
}

/** A copy's age on its way through the fresh and the stale window. */
export function Freshness({ age: given, outcome, since, rule, locale = "en" }: Props): ReactNode {
  const { fresh, staleWhileRevalidate: stale } = rule;
  const [clock, setClock] = useState(0);
  usePoll(250, async () => setClock(Date.now()));
  if (given === null || fresh === null || fresh + stale === 0) return null;
  const t = BADGE[locale];
  const time = (seconds: number): string => (locale === "en" ? duration(seconds) : t.seconds(seconds));
  const expired = (fresh + stale) / 4;
  const whole = fresh + stale + expired;
  // A stale answer sets off a renewal, so there is nothing left to count down.
  const isCounted = since !== undefined && outcome !== "stale";
  const age = isCounted ? given + Math.max(0, Math.floor((clock - since) / 1000)) : given;
  const [now, left] = age < fresh ? [t.freshFor, fresh - age] : [t.staleFor, fresh + stale - age];
  const state = left > 0 ? now(time(left)) : t.expiredNow;
  return (
    <div className="freshness">
      <p>
        <strong className="number">{t.age(time(age))}</strong> · {outcome === "stale" ? t.servedStale : state}
      </p>
      <div className="freshness-track" aria-hidden="true">
        {fresh > 0 && (
          <span className="fresh" style={{ flexGrow: fresh / whole }}>
            {t.fresh}
          </span>
        )}
        {stale > 0 && (
          <span className="stale" style={{ flexGrow: stale / whole }}>
            {t.stale}
          </span>
        )}
        <span style={{ flexGrow: expired / whole }}>{t.expired}</span>
        <i style={{ left: `${Math.min(age / whole, 1) * 100}%` }} />
      </div>
      <div className="freshness-ticks muted" aria-hidden="true">
        {[...new Set([0, fresh, fresh + stale])].map((tick) => (
          <span key={tick} style={{ left: `${(tick / whole) * 100}%` }}>
            {tick && time(tick)}
          </span>
        ))}
      </div>
      {isCounted && <p className="small muted">{t.counted(time(given))}</p>}
    </div>
  );
}
