/** Its value is the one-time part of `reportKey`. */
export const EXPLAIN_HEADER = "x-cho-pho-explain";

export const reportKey = (nonce: string): string => `cho-pho-cache:explain:${nonce}`;

export interface ExplainedValue {
  name: string;
  outcome: "hit" | "stale" | "miss";
  tags: string[];
  /** Absent if a miss gave the cache nothing to store. */
  ageMs?: number;
  /** Whether the next reader can be given it. */
  isKept: boolean;
  /** `ago` counts the invalidations since. With no tag, it was one of everything. */
  lastInvalidation?: { tag?: string; ago: number };
}

/** The cached values that one request has read. */
export interface Report {
  isTrusted: boolean;
  values: ExplainedValue[];
}
