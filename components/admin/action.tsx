"use client";

import { type ReactNode, useEffect, useRef, useState } from "react";
import { Outcome } from "@/components/outcome";
import { usePoll } from "@/components/use-poll";
import { ApiError, callAdmin } from "./call";

export interface Action {
  busy: boolean;
  /** What the last run threw. */
  error: Error | null;
  /** Runs `work`, unless some is running already: a double click acts once. */
  run(work: () => Promise<unknown>): Promise<void>;
}

export function useAction(): Action {
  const running = useRef(false);
  const [state, setState] = useState<Omit<Action, "run">>({ busy: false, error: null });
  async function run(work: () => Promise<unknown>): Promise<void> {
    if (running.current) return;
    running.current = true;
    setState({ busy: true, error: null });
    const error = await work().then(
      () => null,
      (thrown: Error) => thrown,
    );
    running.current = false;
    setState({ busy: false, error });
  }
  return { ...state, run };
}

/** Polls the admin API, and returns the last poll's failure. A null pause stops it. */
export function useAdminPoll<Answer>(
  path: string,
  pauseMs: number | null,
  use: (answer: Answer) => void,
): Error | null {
  const [error, setError] = useState<Error | null>(null);
  usePoll(pauseMs, () =>
    callAdmin<Answer>(path).then((answer) => {
      setError(null);
      use(answer);
    }, setError),
  );
  return error;
}

/** Controls that need JavaScript. They stay disabled until it runs, so that nothing done earlier is lost. */
export function Scripted({ busy, children }: { busy: boolean; children: ReactNode }): ReactNode {
  const [running, setRunning] = useState(false);
  useEffect(() => setRunning(true), []);
  return (
    <fieldset className="stack" disabled={busy || !running}>
      {children}
    </fieldset>
  );
}

export function ErrorNotice({ error }: { error: Error | null }): ReactNode {
  return (
    error && (
      <Outcome tone="bad">
        {error.message}
        {error instanceof ApiError && error.problem.status === 401 && (
          <>
            {" "}
            <a href="/admin/sign-in" target="_blank" rel="noopener">
              Sign in again in a new tab
            </a>
            , and then carry on here. Nothing that you entered is lost.
          </>
        )}
      </Outcome>
    )
  );
}
