"use client";

import { type ReactNode, useRef, useState } from "react";
import { pause } from "@/components/use-poll";
import type { Price } from "@/lib/pricing/prices";
import { askForFreshCopy } from "../fresh-copy";
import { priceVerdict, type Sighting } from "../sightings";
import { RisingAge } from "./answer";
import { PriceChange, type Pricing } from "./price-change";
import type { History } from "./use-history";

/** Seconds of freshness that a copy needs to outlast a price job. */
const MARGIN = 5;

/** The live price beside the edge's copy of its page. Both are asked for every second, whoever changes the price. */
export function PriceDemo({
  pricing,
  history: { entries, askEdge },
}: {
  pricing: Pricing;
  history: History;
}): ReactNode {
  const [verdict, setVerdict] = useState("");
  const last = useRef<{ price: number; page: Sighting }>(null);

  async function onPrice({ price }: Price): Promise<void> {
    const page = await askEdge("Watching");
    if (last.current && last.current.price !== price) setVerdict(priceVerdict(last.current.page, page));
    last.current = { price, page };
  }

  async function around(change: () => Promise<void>): Promise<void> {
    let outcome = "";
    try {
      setVerdict("First, making sure that the page's copy will not expire by itself during the change…");
      const before = await askForFreshCopy(() => askEdge("Before the change"), MARGIN);
      setVerdict("Changing the price…");
      // Age counts whole seconds, so it takes one to see it rise.
      await Promise.all([change(), pause(1000)]);
      outcome = priceVerdict(before, await askEdge("After the change"));
    } finally {
      last.current = null;
      setVerdict(outcome);
    }
  }

  const loss = entries.find((entry) => entry.loss)?.loss;
  return (
    <>
      <div className="panel stack">
        <PriceChange {...pricing} around={around} onPrice={onPrice}>
          <p aria-live="polite" className={verdict ? "notice info" : "visually-hidden"}>
            {verdict}
          </p>
          {loss && <p className="small muted">Why Age last started again: {loss}</p>}
        </PriceChange>
      </div>
      <div className="tour-age">
        <RisingAge result={entries[0].result} isPolling />
      </div>
    </>
  );
}
