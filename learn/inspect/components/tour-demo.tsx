"use client";

import { type ReactNode, useRef, useState } from "react";
import { Scripted } from "@/components/admin/action";
import { pause } from "@/components/use-poll";
import type { Price } from "@/lib/pricing/prices";
import type { Result } from "../in-shop";
import { askForFreshCopy, priceVerdict, type Sighting } from "../sightings";
import type { Controls } from "../tour";
import { Answer, RisingAge } from "./answer";
import { PriceChange } from "./price-change";
import { useHistory } from "./use-history";

/** The live half of a step about a policy. */
export function PolicyDemo({ path, first }: { path: string; first: Result }): ReactNode {
  const { entries, askEdge } = useHistory(path, first, false);
  const [latest] = entries;
  return (
    <div className="stack">
      <Answer title={`GET ${path}`} result={latest.result} />
      <RisingAge of={latest} />
      <Scripted busy={false}>
        <div className="row">
          <button type="button" className="button" onClick={() => askEdge("Repeated")}>
            Ask again
          </button>
          <span className="muted small" role="status">
            Request {latest.id}: {latest.phase}
          </span>
        </div>
      </Scripted>
    </div>
  );
}

/** Seconds of freshness that a copy needs to outlast a price job. */
const MARGIN = 5;

/** The live price beside the edge's copy of its page. Both are asked for every second, whoever changes the price. */
export function PriceDemo({ path, first, controls }: { path: string; first: Result; controls: Controls }): ReactNode {
  const { entries, askEdge } = useHistory(path, first, true);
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
    <div className="stack tour-live">
      <div className="panel stack">
        <PriceChange controls={controls} around={around} onPrice={onPrice}>
          <p aria-live="polite" className={verdict ? "notice info" : "visually-hidden"}>
            {verdict}
          </p>
          {loss && <p className="small muted">Why Age last started again: {loss}</p>}
        </PriceChange>
      </div>
      <div className="tour-age">
        <RisingAge of={entries[0]} isPolling />
      </div>
      <Answer title={`GET ${path}`} result={entries[0].result} />
    </div>
  );
}
