import type { ReactNode } from "react";
import { formatDateTime } from "@/lib/platform/i18n/format";
import { commandFor } from "../model/flags";
import type { RunSummary } from "../runs";
import { Status } from "./status";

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
