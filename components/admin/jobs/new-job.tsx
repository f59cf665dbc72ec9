"use client";

import { type ReactNode, useState } from "react";
import type { VariantOption } from "@/lib/price-jobs/options";
import type { Preview, Serialized } from "@/lib/price-jobs/types";
import { type ApiError, callAdmin } from "../call";
import type { Option } from "../controls";
import { Field } from "../form/fields";
import { useForm } from "../form/use-form";
import { copyChosenFile, PreviewForm } from "../preview";
import { ChangeFields, ProductFields } from "./job-fields";
import { controlFor, NEW_JOB, ruleOf } from "./job-request";
import { PreviewPanel } from "./preview-panel";

interface Props {
  categories: Option[];
  options: VariantOption[];
  initial: { by: string; skus: string };
  timeZone: string;
}

/** Posts the job that was previewed. */
type Post = <Answer>(query: Record<string, string>, headers?: HeadersInit) => Promise<Answer>;

interface Previewed {
  values: object;
  post: Post;
  preview: Serialized<Preview>;
  /** One a preview, so that neither a double click nor a retry starts a second job. */
  key: string;
}

const newKey = (): string => crypto.getRandomValues(new Uint32Array(4)).join("-");

export function NewJob({ categories, options, initial, timeZone }: Props): ReactNode {
  const form = useForm({ ...NEW_JOB, ...initial }, { controlFor });
  const { values } = form;
  const [latest, setPreviewed] = useState<Previewed>();
  // What starts is always what was previewed: an edit withdraws the preview.
  const previewed = latest?.values === values && latest;

  async function preview(element: HTMLFormElement): Promise<void> {
    setPreviewed(undefined);
    const { startsAt, endsAt } = values;
    const times = { ...(startsAt && { startsAt }), ...(endsAt && { endsAt }) };
    const file = values.by === "file" && (await copyChosenFile(element));
    const body = file || { ...ruleOf(form), ...times };
    const fixed = file ? { name: file.name, ...times } : {};
    const post: Post = (query, headers) =>
      callAdmin(`/api/admin/price-jobs?${new URLSearchParams({ ...fixed, ...query })}`, { body, headers });
    setPreviewed({ values, post, preview: await post({ dryRun: "1" }), key: newKey() });
  }

  async function showMore(shown: Previewed): Promise<void> {
    const { changes, fingerprint } = shown.preview;
    const more = await shown.post<Serialized<Preview>>({ dryRun: "1", offset: String(changes.length) });
    if (more.fingerprint !== fingerprint) {
      setPreviewed(undefined);
      throw new Error("Prices have changed since the preview. Preview again.");
    }
    setPreviewed({ ...shown, preview: { ...more, changes: [...changes, ...more.changes] } });
  }

  async function start(shown: Previewed): Promise<void> {
    const { fingerprint, clashCount } = shown.preview;
    // The panel offers Start only after the clashes have been ticked.
    const consent = { fingerprint, ...(clashCount > 0 && { overwrite: "1" }) };
    try {
      const { id } = await shown.post<{ id: number }>(consent, { "Idempotency-Key": shown.key });
      await form.leave(`/admin/jobs/${id}`);
    } catch (error) {
      const newer = (error as ApiError).problem?.preview as Serialized<Preview> | undefined;
      if (newer) setPreviewed({ ...shown, preview: newer, key: newKey() });
      throw error;
    }
  }

  const panel = previewed && (
    <PreviewPanel
      key={previewed.key}
      preview={previewed.preview}
      timeZone={timeZone}
      busy={form.busy}
      onMore={() => form.run(() => showMore(previewed))}
      onStart={() => form.run(() => start(previewed))}
    />
  );
  return (
    <PreviewForm
      form={form}
      onPreview={preview}
      panel={panel}
      working="Working out the prices…"
      promise="You will see each price before and after. Nothing changes until you start the job."
    >
      <ProductFields form={form} categories={categories} options={options} />
      {values.by !== "file" && <ChangeFields form={form} />}
      <fieldset className="stack">
        <legend>When, in {timeZone.replaceAll("_", " ")} time</legend>
        <Field name="startsAt" label="Starts" type="datetime-local" hint="Leave it empty for now." />
        <Field
          name="endsAt"
          label="Ends"
          type="datetime-local"
          hint="An end makes it a sale. Without one, list prices change for good."
        />
      </fieldset>
    </PreviewForm>
  );
}
