import type { ReactNode } from "react";
import { OutcomeBadge } from "./outcome-badge";
import type { Entry } from "./use-history";

export function HistoryTable({ entries }: { entries: readonly Entry[] }): ReactNode {
  return (
    <table className="table inspect-table">
      <caption className="visually-hidden">The edge's answers, newest first</caption>
      <thead>
        <tr>
          <th>Request</th>
          <th>The edge</th>
          <th className="number">Status</th>
          <th className="number">Age</th>
        </tr>
      </thead>
      <tbody>
        {entries.map(({ id, cause, result, phase, times }) => (
          <tr key={id}>
            <td>
              {cause} {times > 1 && <span className="muted number">× {times}</span>}
            </td>
            <td>{"error" in result ? "No answer" : <OutcomeBadge phase={phase} />}</td>
            <td className="number">{"status" in result && result.status}</td>
            <td className="number">{"age" in result && result.age !== null && `${result.age} s`}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
