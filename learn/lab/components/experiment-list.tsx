import type { ReactNode } from "react";
import { EXPERIMENT_NAMES, EXPERIMENTS } from "../model/catalogue";
import type { RunSummary } from "../runs";
import { Status } from "./status";
import "./lab.css";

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
