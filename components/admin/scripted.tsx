"use client";

import { type ReactNode, useEffect, useState } from "react";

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

interface FormProps {
  className: string;
  busy: boolean;
  onSubmit(): void;
  children: ReactNode;
}

/** A form that a script sends, in place of the browser. */
export function ScriptedForm({ className, busy, onSubmit, children }: FormProps): ReactNode {
  return (
    <form
      className={className}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      <Scripted busy={busy}>{children}</Scripted>
    </form>
  );
}
