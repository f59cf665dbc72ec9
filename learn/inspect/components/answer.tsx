import type { ReactNode } from "react";
import { STATUS_HEADERS } from "../cache-status";
import type { Result } from "../in-shop";
import type { Answered } from "../sightings";
import { edgeRule } from "../storage";
import { Freshness } from "./freshness";
import { HopBadges } from "./outcome-badge";

const SHOWN = ["cache-control", "cdn-cache-control", "etag", "vary", "age", ...Object.keys(STATUS_HEADERS), "location"];

/** One side's answer: its status, its caching headers as they came, and the same request for a terminal. */
export function Answer({ title, result }: { title: string; result: Result }): ReactNode {
  if ("error" in result) return <p className="notice bad">{result.error}</p>;
  const { status, caches, bytes, ms, headers, findings, curl } = result;
  return (
    <section className="panel stack" aria-label={title}>
      <div className="row spread">
        <h2>{title}</h2>
        <p className="row small">
          <strong>{status}</strong>
          <HopBadges hops={caches} />
          <span className="muted number">
            {bytes === null ? "body cut short" : `${bytes.toLocaleString("en")} bytes`}, {ms} ms
          </span>
        </p>
      </div>
      <dl className="inspect-headers">
        {SHOWN.filter((name) => name in headers).map((name) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{headers[name]}</dd>
          </div>
        ))}
      </dl>
      {findings.map(({ level, code, message }) => (
        <p key={code} className={level === "danger" ? "notice bad" : "notice warn"}>
          {message}
        </p>
      ))}
      <pre>{curl}</pre>
    </section>
  );
}

/** Counts on from the `Age` of an answer, unless the caller `isPolling` for newer ones. */
export function RisingAge({ of: { result, receivedAt }, isPolling }: { of: Answered; isPolling?: boolean }): ReactNode {
  if ("error" in result) return null;
  return <Freshness {...result} since={isPolling ? undefined : receivedAt} rule={edgeRule(result.storage)} />;
}
