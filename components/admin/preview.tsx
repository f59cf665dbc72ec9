/** What price jobs and imports share: a form, and beside it a preview that can be started. */
import { type ReactNode, useState } from "react";
import { EmptyState } from "@/components/empty-state";
import type { Remark } from "@/lib/spreadsheets/report";
import { ErrorNotice } from "./action";
import { ApiError, refusal } from "./call";
import { Button } from "./controls";
import { Form } from "./form/form";
import type { FormState } from "./form/use-form";
import { RemarksTable } from "./jobs/remarks-table";

export const FILE_TYPES = ".csv,.tsv,.txt,.xlsx,.xml,.gz";
export const OVERWRITE = "Overwrite the newer values with the file's";

interface Props {
  form: FormState;
  onPreview(element: HTMLFormElement): Promise<void>;
  /** The preview, once there is one. */
  panel: ReactNode;
  /** What it says while the preview is being made, and what it promises before that. */
  working: string;
  promise: string;
  children: ReactNode;
}

export function PreviewForm({ form, onPreview, panel, working, promise, children }: Props): ReactNode {
  const { busy, error } = form;
  const faults = (error instanceof ApiError && (error.problem.errors as Remark[] | undefined)) || [];
  return (
    <div className="job-editor">
      <Form form={form} className="panel" onSubmit={onPreview}>
        {children}
        <button className={panel ? "button" : "button primary"} type="submit">
          Preview
        </button>
      </Form>
      <section className="panel stack" aria-label="Preview" aria-busy={busy}>
        <ErrorNotice error={error} />
        {faults.length > 1 && <RemarksTable label="Faults" remarks={faults} />}
        {panel}
        {!panel && !error && (
          <EmptyState title={busy ? working : "A preview comes first"}>
            <p>{promise}</p>
          </EmptyState>
        )}
      </section>
    </div>
  );
}

/**
 * A copy in memory, so that Start sends the bytes that were previewed. A browser refuses to read a file that has changed
 * since it was chosen, and some do not notice when the same name is chosen again, so the field is emptied.
 */
export async function copyChosenFile(form: HTMLFormElement): Promise<File> {
  const field = form.elements.namedItem("file") as HTMLInputElement;
  const file = field.files?.[0] as File;
  try {
    return new File([await file.arrayBuffer()], file.name);
  } catch {
    field.value = "";
    throw refusal("file", `“${file.name}” has been changed or moved since you chose it. Choose it again.`);
  }
}

const focus = (element: HTMLElement | null): void => element?.focus();

/** Its focus brings the preview into view on a phone, and has a screen reader announce it. */
export function PreviewHeading({ children }: { children: string }): ReactNode {
  return (
    <h2 ref={focus} tabIndex={-1}>
      {children}
    </h2>
  );
}

interface StartProps {
  label: string;
  /** What the admin must tick first. */
  consents: (string | false)[];
  busy: boolean;
  onStart(): void;
}

export function StartButton({ label, consents, busy, onStart }: StartProps): ReactNode {
  const [ticked, setTicked] = useState<Record<string, boolean>>({});
  const needed = consents.filter((consent) => consent !== false);
  return (
    <>
      {needed.map((consent) => (
        <label key={consent} className="check">
          <input type="checkbox" onChange={({ target }) => setTicked({ ...ticked, [consent]: target.checked })} />
          {consent}
        </label>
      ))}
      <Button
        kind="primary"
        disabled={busy || !needed.every((consent) => ticked[consent])}
        // The second click of a double click must not start a preview that has only just replaced the first.
        onClick={({ detail }) => detail <= 1 && onStart()}
      >
        {label}
      </Button>
    </>
  );
}
