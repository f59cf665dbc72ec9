"use client";

import { type ReactNode, useState } from "react";
import { ErrorNotice } from "@/components/admin/action";
import { callAdmin } from "@/components/admin/call";
import { usePoll } from "@/components/use-poll";
import { SAMPLE_MS, WINDOW_MINUTES } from "../limits";
import type { Dashboard } from "../read";
import { ChartPanel } from "./chart-panel";
import { PANELS } from "./panels";
import { TrafficControl } from "./traffic-control";
import "./dashboard.css";

export function DashboardView({ first }: { first: Dashboard }): ReactNode {
  const [dashboard, setDashboard] = useState(first);
  const [error, setError] = useState<Error | null>(null);
  // A pause holds the charts still. Polling goes on, so that the end of the traffic is seen.
  const [paused, setPaused] = useState<Dashboard | null>(null);
  const [minutes, setMinutes] = useState((first.to - first.from) / 60_000);

  async function refresh(span = minutes): Promise<void> {
    await callAdmin<Dashboard>(`/api/admin/dashboard?minutes=${span}`).then((next) => {
      // A poll can cross with the refresh after a click.
      setDashboard((shown) => (next.to >= shown.to ? next : shown));
      setError(null);
    }, setError);
  }
  usePoll(SAMPLE_MS, refresh);

  function show(span: number): void {
    setMinutes(span);
    setPaused(null);
    // Back and a reload then come to the same span.
    history.replaceState(null, "", `?minutes=${span}`);
    refresh(span);
  }

  const charted = paused ?? dashboard;
  const delivered = dashboard.ticks.at(-1)?.shopperViews ?? null;
  const origins = Math.max(0, ...charted.ticks.slice(-3).map((tick) => tick.origins));
  return (
    <div className="stack">
      <div className="row spread">
        <h1>Dashboard</h1>
        <div className="row">
          <span className="muted small">
            Summed over {origins} {origins === 1 ? "origin" : "origins"}
          </span>
          <select
            aria-label="Time shown"
            autoComplete="off"
            value={minutes}
            onChange={({ target }) => show(Number(target.value))}
          >
            {WINDOW_MINUTES.map((span) => (
              <option key={span} value={span}>
                Last {span} minutes
              </option>
            ))}
          </select>
          <button type="button" className="button" onClick={() => setPaused(paused ? null : dashboard)}>
            {paused ? "Resume" : "Pause"}
          </button>
        </div>
      </div>
      <ErrorNotice error={error} />
      <TrafficControl traffic={dashboard.traffic} delivered={delivered} onChange={() => refresh()} />
      <div className="columns dashboard-charts">
        {PANELS.map((panel) => (
          <ChartPanel key={panel.title} panel={panel} dashboard={charted} />
        ))}
      </div>
      {charted.jobs.length > 0 && (
        <section className="panel stack">
          <h2>Price jobs on the charts</h2>
          <ul className="plain">
            {charted.jobs.toReversed().map(({ id, description }) => (
              <li key={id}>
                <a href={`/admin/jobs/${id}`}>Job {id}</a>: {description}
              </li>
            ))}
          </ul>
        </section>
      )}
    </div>
  );
}
