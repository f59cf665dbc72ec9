"use client";

import { type ReactNode, useState } from "react";
import { ErrorNotice, useAdminPoll } from "@/components/admin/action";
import { ApiError, callAdmin } from "@/components/admin/call";
import { Button } from "@/components/admin/controls";
import { Field } from "@/components/admin/form/fields";
import { Form } from "@/components/admin/form/form";
import { useForm } from "@/components/admin/form/use-form";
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
  const parameters = parametersOf(name);
  const form = useForm(
    Object.fromEntries(parameters.map(([key, { usual }]) => [key, first?.parameters[key] ?? usual])),
  );
  const active = run !== null && isActive(run);

  usePoll(blocker ? 1000 : null, async () => {
    if (!isActive(await callAdmin<Run>(`${RUNS}/${blocker?.id}`).catch(() => null))) setBlocker(null);
  });

  const unreachable = useAdminPoll<Run>(`${RUNS}/${run?.id}`, active ? 500 : null, (latest) =>
    setRun((shown) => (shown?.id === latest.id ? latest : shown)),
  );

  async function start(): Promise<void> {
    try {
      setRun(await callAdmin<Run>(RUNS, { body: { experiment: name, parameters: form.values } }));
    } catch (error) {
      if (error instanceof ApiError && error.problem.running) return setBlocker(error.problem.running as RunName);
      throw error;
    }
    form.reset(form.values);
    // A reload should show this run, not an older one that the address names.
    history.replaceState(null, "", location.pathname);
  }

  const cancel = (): Promise<void> =>
    form.run(async () => setRun(await callAdmin<Run>(`${RUNS}/${run?.id}/cancel`, { body: {} })));

  return (
    <>
      <Form form={form} className="panel" onSubmit={start}>
        <div className="lab-fields">
          {parameters.map(([key, { label, min, max }]) => (
            <Field key={key} name={key} label={label} type="number" min={min} max={max} required />
          ))}
        </div>
        <div className="row">
          <button type="submit" className="button primary" disabled={active || blocker !== null}>
            Run
          </button>
          {active && <Button onClick={cancel}>Cancel</Button>}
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
        <ErrorNotice error={form.error ?? unreachable ?? (run?.error ? new Error(run.error) : null)} />
      </Form>
      {run?.result && <ResultView name={name} result={run.result} />}
    </>
  );
}
