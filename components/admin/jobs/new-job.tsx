"use client";

import { type ReactNode, useRef, useState } from "react";
import { useAction } from "@/components/admin/action";
import { ApiError, callAdmin } from "@/components/admin/call";
import { forgetEdits } from "@/components/admin/leave-guard";
import { Scripted } from "@/components/admin/scripted";
import type { Preview, Serialized } from "@/lib/price-jobs/types";
import type { CategoryOption } from "./category-options";
import { ChangeFields } from "./change-fields";
import { PreviewPanel } from "./preview-panel";
import { PreviewSection } from "./preview-section";
import { ProductFields, type SelectionMode } from "./product-fields";
import { type Submission, submissionOf } from "./submission";

interface Props {
  categories: CategoryOption[];
  initial: { by: SelectionMode; skus: string };
  timeZone: string;
}

interface Previewed {
  submission: Submission;
  preview: Serialized<Preview>;
  /** One a preview, so that neither a double click nor a retry starts a second job. */
  key: string;
}

function previewedOf(submission: Submission, preview: Serialized<Preview>): Previewed {
  return { submission, preview, key: crypto.getRandomValues(new Uint32Array(4)).join("-") };
}

function post<Answer>(
  { body, query }: Submission,
  more: Record<string, string>,
  headers?: HeadersInit,
): Promise<Answer> {
  return callAdmin(`/api/admin/price-jobs?${new URLSearchParams({ ...query, ...more })}`, { body, headers });
}

export function NewJob({ categories, initial, timeZone }: Props): ReactNode {
  const [by, setBy] = useState(initial.by);
  const [previewed, setPreviewed] = useState<Previewed | null>(null);
  const edits = useRef(0);
  const { run, busy, error } = useAction();

  /** What starts is always what was previewed: an edit withdraws the preview, even one still on its way. */
  function withdrawPreview(): void {
    edits.current++;
    setPreviewed(null);
  }

  async function preview(form: HTMLFormElement): Promise<void> {
    withdrawPreview();
    const asked = edits.current;
    const submission = await submissionOf(form);
    const answer = await post<Serialized<Preview>>(submission, { dryRun: "1" });
    if (asked === edits.current) setPreviewed(previewedOf(submission, answer));
  }

  async function showMore(shown: Previewed): Promise<void> {
    const asked = edits.current;
    const { changes, fingerprint } = shown.preview;
    const more = await post<Serialized<Preview>>(shown.submission, { dryRun: "1", offset: String(changes.length) });
    if (asked !== edits.current) return;
    if (more.fingerprint !== fingerprint) {
      withdrawPreview();
      throw new Error("Prices have changed since the preview. Preview again.");
    }
    setPreviewed({ ...shown, preview: { ...more, changes: [...changes, ...more.changes] } });
  }

  async function start({ submission, preview: { fingerprint, clashCount }, key }: Previewed): Promise<void> {
    const asked = edits.current;
    // The panel offers Start only after the clashes have been ticked.
    const consent = { fingerprint, ...(clashCount > 0 && { overwrite: "1" }) };
    try {
      const { id } = await post<{ id: number }>(submission, consent, { "Idempotency-Key": key });
      forgetEdits();
      location.assign(`/admin/jobs/${id}`);
    } catch (error) {
      const newer = error instanceof ApiError && (error.problem.preview as Serialized<Preview> | undefined);
      if (newer && asked === edits.current) setPreviewed(previewedOf(submission, newer));
      throw error;
    }
  }

  return (
    <div className="job-editor">
      <form
        className="panel"
        data-previews
        onChange={withdrawPreview}
        onSubmit={(event) => {
          event.preventDefault();
          const form = event.currentTarget;
          run(() => preview(form));
        }}
      >
        <Scripted busy={false}>
          <ProductFields by={by} onChange={setBy} categories={categories} skus={initial.skus} />
          {by !== "file" && <ChangeFields />}
          <fieldset className="stack">
            <legend>When, in {timeZone.replaceAll("_", " ")} time</legend>
            <label className="field">
              <span>Starts</span>
              <input name="startsAt" type="datetime-local" />
              <small>Leave it empty for now.</small>
            </label>
            <label className="field">
              <span>Ends</span>
              <input name="endsAt" type="datetime-local" />
              <small>An end makes it a sale. Without one, list prices change for good.</small>
            </label>
          </fieldset>
          <button className={previewed ? "button" : "button primary"} type="submit" disabled={busy}>
            Preview
          </button>
        </Scripted>
      </form>
      <PreviewSection
        busy={busy}
        error={error}
        working="Working out the prices…"
        promise="You will see each price before and after. Nothing changes until you start the job."
      >
        {previewed && (
          <PreviewPanel
            key={previewed.key}
            preview={previewed.preview}
            timeZone={timeZone}
            busy={busy}
            onMore={() => run(() => showMore(previewed))}
            onStart={() => run(() => start(previewed))}
          />
        )}
      </PreviewSection>
    </div>
  );
}
