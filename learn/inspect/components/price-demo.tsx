"use client";

import { type ReactNode, useState } from "react";
import { pause, usePoll } from "@/components/use-poll";
import { askForFreshCopy, expiresWithin } from "../fresh-copy";
import type { Result } from "../in-shop";
import { ask } from "./ask";
import { PriceChange, type Pricing } from "./price-change";
import type { History } from "./use-history";

/** Seconds of freshness that a copy needs to outlast a price job. */
const MARGIN = 5;

interface Props {
  path: string;
  pricing: Pricing;
  history: History;
}

/** A price change between two requests for the page. The copy's own expiry is kept out of that span, and is named. */
export function PriceDemo({ path, pricing, history: { entries, add } }: Props): ReactNode {
  const [{ result, receivedAt }] = entries;
  const [progress, setProgress] = useState("");
  const [verdict, setVerdict] = useState("");
  const askEdge = (): Promise<Result> => ask("edge", path);

  usePoll(progress ? null : 1000, async () => {
    if (expiresWithin(result, (Date.now() - receivedAt) / 1000)) add("Renewed", await askForFreshCopy(askEdge));
  });

  async function around(change: () => Promise<void>): Promise<void> {
    try {
      setVerdict("");
      setProgress("First, making sure that the page's copy will not expire by itself during the change…");
      const { result: before } = add("Before the change", await askForFreshCopy(askEdge, MARGIN));
      setProgress("Changing the price…");
      // Age counts whole seconds, so it takes one to see it rise.
      await Promise.all([change(), pause(1000)]);
      setVerdict(compare(before, add("After the change", await askEdge()).result));
    } finally {
      setProgress("");
    }
  }

  const renewed = entries.some(({ phase, cause }) => phase === "revalidated" || cause === "Renewed");
  return (
    <div className="panel stack">
      <PriceChange {...pricing} around={around} />
      <p aria-live="polite" className={verdict ? "notice info" : "small muted"}>
        {progress || verdict}
      </p>
      {renewed && (
        <p className="small muted">
          While you were reading, the copy reached the end of its lifetime and the edge renewed it. That, and never a
          price change, starts Age again from 0.
        </p>
      )}
    </div>
  );
}

function compare(before: Result, after: Result): string {
  if ("error" in before || "error" in after) return "";
  if (before.headers.etag !== after.headers.etag)
    return "The page has a new ETag: something besides its price changed.";
  if (Number(after.age) <= Number(before.age)) {
    return "The page kept its ETag. The edge's copy expired or was purged meanwhile, as it always does when PAGE_TTL is 0.";
  }
  return `The edge kept its copy: the ETag is the same, and Age rose from ${before.age} s before the change to ${after.age} s after it.`;
}
