"use client";

import type { ReactNode } from "react";
import { STATUS_HEADERS } from "../cache-status";
import type { Result } from "../in-shop";
import type { Report } from "../report";
import { edgeRule } from "../storage";
import { Freshness } from "./freshness";
import { HopBadges } from "./outcome-badge";
import { useSeconds } from "./use-seconds";

const SHOWN = ["cache-control", "cdn-cache-control", "etag", "vary", "age", ...Object.keys(STATUS_HEADERS), "location"];

/** One side's answer: its status, its caching headers as they came, and the same request for a terminal. */
export function Answer({ title, result }: { title: string; result: Result }): ReactNode {
  return (
    <section className="panel stack" aria-label={title}>
      <div className="row spread">
        <h2 className="inspect-heading">{title}</h2>
        {"status" in result && <Summary report={result} />}
      </div>
      {"error" in result ? <p className="notice bad">{result.error}</p> : <Details report={result} />}
    </section>
  );
}

function Summary({ report: { status, caches, bytes, ms } }: { report: Report }): ReactNode {
  return (
    <p className="row small">
      <strong>{status}</strong>
      <HopBadges hops={caches} />
      <span className="muted number">
        {bytes === null ? "body cut short" : `${bytes.toLocaleString("en")} bytes`}, {ms} ms
      </span>
    </p>
  );
}

function Details({ report: { headers, findings, curl } }: { report: Report }): ReactNode {
  return (
    <>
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
      <pre className="inspect-curl">{curl}</pre>
    </>
  );
}

/** Counts on from the `Age` of an answer, unless the caller `isPolling`. Give it a new `key` with each new one. */
export function RisingAge({ result, isPolling }: { result: Result; isPolling: boolean }): ReactNode {
  const since = useSeconds();
  if ("error" in result || result.age === null) return null;
  const { age, outcome, storage } = result;
  return <Freshness age={age} outcome={outcome} since={isPolling ? undefined : since} rule={edgeRule(storage)} />;
}
