import type { ReactNode } from "react";
import type { RunSummary } from "../runs";

const TONES = { queued: "info", running: "info", done: "good", failed: "bad", cancelled: "warn" };

export function Status({ status }: Pick<RunSummary, "status">): ReactNode {
  return <span className={`badge ${TONES[status]}`}>{status}</span>;
}
