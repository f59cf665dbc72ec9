"use client";

import { type ReactNode, type SubmitEvent, useState } from "react";
import { ErrorNotice, useAction } from "@/components/admin/action";
import { ApiError, callAdmin } from "@/components/admin/call";
import { Scripted } from "@/components/admin/scripted";
import { usePoll } from "@/components/use-poll";
import { EXPERIMENTS, type ExperimentName, parametersOf } from "../model/catalogue";
import { isActive } from "../model/result";
import type { Run, RunSummary } from "../runs";
import { ResultView } from "./result-view";
import "./lab.css";

const RUNS = "/api/admin/lab-runs";

type RunName = Pick<RunSummary, "id" | "experiment">;

interface Props {
  name: ExperimentName;
  first: Run | null;
  /** A run under way that is not the one shown. A shop runs one at a time. */
  other: RunName | null;
}

/** The parameters of one experiment, and its run as that goes. */
export function Workbench({ name, first, other }: Props): ReactNode {
  const [blocker, setBlocker] = useState(other);
  const [run, setRun] = useState(first);
  const [unreachable, setUnreachable] = useState<Error | null>(null);
  const action = useAction();
  const active = run !== null && isActive(run);

  usePoll(blocker ? 1000 : null, async () => {
    if (!isActive(await callAdmin<Run>(`${RUNS}/${blocker?.id}`).catch(() => null))) setBlocker(null);
  });

  usePoll(active ? 500 : null, () =>
    callAdmin<Run>(`${RUNS}/${run?.id}`).then((latest) => {
      setUnreachable(null);
      setRun((shown) => (shown?.id === latest.id ? latest : shown));
    }, setUnreachable),
  );

  function start(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const parameters = Object.fromEntries(new FormData(event.currentTarget));
    void action.run(async () => {
      try {
        setRun(await callAdmin<Run>(RUNS, { body: { experiment: name, parameters } }));
      } catch (error) {
        if (error instanceof ApiError && error.problem.running) return setBlocker(error.problem.running as RunName);
        throw error;
      }
      // A reload should show this run, not an older one that the address names.
      history.replaceState(null, "", location.pathname);
    });
  }

  const cancel = (): Promise<void> =>
    action.run(async () => setRun(await callAdmin<Run>(`${RUNS}/${run?.id}/cancel`, { body: {} })));

  return (
    <>
      <form className="panel" onSubmit={start}>
        <Scripted busy={action.busy}>
          <div className="lab-fields">
            {parametersOf(name).map(([key, { label, min, usual, max }]) => (
              <label key={key} className="field">
                <span>{label}</span>
                <input
                  type="number"
                  name={key}
                  min={min}
                  max={max}
                  defaultValue={first?.parameters[key] ?? usual}
                  required
                />
              </label>
            ))}
          </div>
          <div className="row">
            <button type="submit" className="button primary" disabled={active || blocker !== null}>
              Run
            </button>
            {active && (
              <button type="button" className="button" onClick={cancel}>
                Cancel
              </button>
            )}
            <span role="status" className="muted">
              {active && (run.progress?.step ?? "Waiting for an origin")}
              {run?.status === "cancelled" && "The run was cancelled."}
            </span>
          </div>
          {active && <progress aria-label="Progress" value={run.progress?.share ?? 0} />}
          {blocker && (
            <p className="notice info" role="status">
              <a href={`/admin/lab/${blocker.experiment}?run=${blocker.id}`}>{EXPERIMENTS[blocker.experiment].title}</a>{" "}
              is running. Wait for it to end, or open it to cancel it.
            </p>
          )}
          <ErrorNotice error={action.error ?? unreachable ?? (run?.error ? new Error(run.error) : null)} />
        </Scripted>
      </form>
      {run?.result && <ResultView name={name} result={run.result} />}
    </>
  );
}
