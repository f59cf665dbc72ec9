"use client";

import type { ReactNode } from "react";
import { Scripted } from "@/components/admin/action";
import type { Result } from "../in-shop";
import { Answer, RisingAge } from "./answer";
import { ask } from "./ask";
import type { Pricing } from "./price-change";
import { PriceDemo } from "./price-demo";
import { useHistory } from "./use-history";

/** The live half of a step. */
export function TourDemo({ path, first, pricing }: { path: string; first: Result; pricing?: Pricing }): ReactNode {
  const { entries, add } = useHistory(first);
  const [{ id, result, phase }] = entries;
  const askAgain = async (): Promise<unknown> => add("Repeated", await ask("edge", path));
  return (
    <div className="stack">
      {pricing && <PriceDemo path={path} pricing={pricing} history={{ entries, add }} />}
      <Answer title={`GET ${path}`} result={result} />
      <RisingAge key={id} result={result} />
      <Scripted busy={false}>
        <div className="row">
          <button type="button" className="button" onClick={askAgain}>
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
