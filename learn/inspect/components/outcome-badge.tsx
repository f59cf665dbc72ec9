import type { ReactNode } from "react";
import type { Hop } from "../cache-status";
import type { Phase } from "../report";

const TONES: Record<Phase, string> = {
  hit: "good",
  stale: "warn",
  miss: "bad",
  revalidated: "info",
  renewed: "info",
  replaced: "info",
  bypass: "",
  unknown: "",
};

export function OutcomeBadge({ phase, children = phase }: { phase: Phase; children?: ReactNode }): ReactNode {
  return <span className={`badge ${TONES[phase]}`}>{children}</span>;
}

export function HopBadges({ hops }: { hops: readonly Hop[] }): ReactNode {
  return hops.map(({ cache, outcome }) => (
    <OutcomeBadge key={cache} phase={outcome}>{`${cache}: ${outcome}`}</OutcomeBadge>
  ));
}
