"use client";

import type { ReactNode } from "react";
import { Scripted } from "@/components/admin/action";
import type { Result } from "../in-shop";
import { Answer, RisingAge } from "./answer";
import type { Pricing } from "./price-change";
import { PriceDemo } from "./price-demo";
import { useHistory } from "./use-history";

/** The live half of a step. */
export function TourDemo({ path, first, pricing }: { path: string; first: Result; pricing?: Pricing }): ReactNode {
  const history = useHistory(path, first, Boolean(pricing));
  const [{ id, result, phase }] = history.entries;
  if (pricing) {
    return (
      <div className="stack tour-live">
        <PriceDemo pricing={pricing} history={history} />
        <Answer title={`GET ${path}`} result={result} />
      </div>
    );
  }
  return (
    <div className="stack">
      <Answer title={`GET ${path}`} result={result} />
      <RisingAge key={id} result={result} isPolling={false} />
      <Scripted busy={false}>
        <div className="row">
          <button type="button" className="button" onClick={() => history.askEdge("Repeated")}>
            Ask again
          </button>
          <span className="muted small" role="status">
            Request {id}: {phase}
          </span>
        </div>
      </Scripted>
    </div>
  );
}
