import type { ReactNode } from "react";
import { formatDateTime } from "@/lib/platform/i18n/format";
import { commandFor, EXPERIMENT_NAMES, EXPERIMENTS } from "../model/catalogue";
import type { RunSummary } from "../runs";
import "./lab.css";

const TONES = { queued: "info", running: "info", done: "good", failed: "bad", cancelled: "warn" };

function Status({ status }: Pick<RunSummary, "status">): ReactNode {
  return <span className={`badge ${TONES[status]}`}>{status}</span>;
}

export function ExperimentList({ runs }: { runs: RunSummary[] }): ReactNode {
  return (
    <ul className="plain lab-grid">
      {EXPERIMENT_NAMES.map((name) => {
        const latest = runs.find(({ experiment }) => experiment === name);
        return (
          <li key={name} className="panel stack">
            <div className="row spread">
              <h2>
                <a href={`/admin/lab/${name}`}>{EXPERIMENTS[name].title}</a>
              </h2>
              {latest && <Status status={latest.status} />}
            </div>
            <p>{EXPERIMENTS[name].question}</p>
          </li>
        );
      })}
    </ul>
  );
}

export function RunHistory({ runs, timeZone }: { runs: RunSummary[]; timeZone: string }): ReactNode {
  if (runs.length === 0) return null;
  return (
    <section className="stack">
      <h2>Other runs</h2>
      <ul className="plain stack">
        {runs.map(({ id, experiment, parameters, status, createdAt }) => (
          <li key={id} className="row">
            <a href={`/admin/lab/${experiment}?run=${id}`}>{formatDateTime(createdAt, "en", timeZone)}</a>
            <Status status={status} />
            <code>npx cho-pho {commandFor(experiment, parameters).join(" ")}</code>
          </li>
        ))}
      </ul>
    </section>
  );
}
