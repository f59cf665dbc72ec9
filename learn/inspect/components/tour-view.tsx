import type { ReactNode } from "react";
import { scaleFromDong } from "@/lib/pricing/currency";
import type { Result } from "../in-shop";
import { inspectorUrl, TOUR_PATH } from "../links";
import type { Controls } from "../tour";
import { PlainWords } from "./plain-words";
import { SignInHint } from "./price-change";
import { PolicyDemo, PriceDemo } from "./tour-demo";
import type { Step } from "./tour-steps";
import "./inspect.css";

interface Props {
  steps: Step[];
  step: Step;
  first: Result;
  controls: Controls;
}

const stepUrl = (index: number): string => `${TOUR_PATH}?step=${index + 1}`;

export function TourView({ steps, step, first, controls }: Props): ReactNode {
  const index = steps.indexOf(step);
  const next = steps[index + 1];
  const Demo = next ? PolicyDemo : PriceDemo;
  const directives = "notes" in first ? first.notes.filter(({ header }) => header === "cache-control") : [];
  return (
    <div className="stack inspect">
      <nav aria-label="Tour">
        <ol className="tour-steps plain">
          {steps.map(({ name }, at) => (
            <li key={name}>
              <a href={stepUrl(at)} aria-current={at === index ? "step" : undefined}>
                {at + 1}. {name}
              </a>
            </li>
          ))}
        </ol>
      </nav>
      <div className="columns tour">
        <div className="stack">
          <h1>{step.title}</h1>
          <p>{step.text}</p>
          <p className="notice warn">{step.task}</p>
          {next && <PlainWords notes={directives} />}
          {!next && !controls.isAdmin && (
            <SignInHint next={stepUrl(index)}>
              with the password that <code>npm start</code> printed, and a button appears here.
            </SignInHint>
          )}
          {!next && controls.terminal && (
            <>
              <p>Plain SQL does it too. Run this in a terminal in the shop's folder, and watch the price follow:</p>
              <pre>
                {`${controls.terminal.psql} -c 'UPDATE products SET price = price + ${scaleFromDong(1000)} WHERE id = ${controls.productId}'`}
              </pre>
            </>
          )}
          {!next && (
            <p>
              To learn how it works, take the course in the repository's <code>docs/learn</code> folder. To see the
              usual ways of caching fail, run the experiments in <a href="/admin/lab">the lab</a>.
            </p>
          )}
        </div>
        <Demo path={step.path} first={first} controls={controls} />
        <div className="row">
          <a className="button primary" href={next ? stepUrl(index + 1) : inspectorUrl(step.path)}>
            {next ? `Next: ${next.name}` : "Finish in the inspector"}
          </a>
        </div>
      </div>
    </div>
  );
}
