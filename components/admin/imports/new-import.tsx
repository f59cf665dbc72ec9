"use client";

import { type ReactNode, useState } from "react";
import type { ImportPreview } from "@/lib/import/types";
import { type ApiError, callAdmin } from "../call";
import { Field } from "../form/fields";
import { useForm } from "../form/use-form";
import { copyChosenFile, FILE_TYPES, PreviewForm } from "../preview";
import { PreviewPanel } from "./preview-panel";

interface Previewed {
  values: object;
  file: File;
  preview: ImportPreview;
}

export function NewImport({ currency }: { currency: string }): ReactNode {
  const form = useForm({ file: "" });
  const { values } = form;
  const [latest, setPreviewed] = useState<Previewed>();
  // Choosing a file withdraws the preview.
  const previewed = latest?.values === values && latest;
  const hint = `An export of Shopify or WooCommerce, or a sheet with Name, Price and Stock columns, as CSV or .xlsx. Its prices are read as ${currency}.`;

  async function preview(element: HTMLFormElement): Promise<void> {
    setPreviewed(undefined);
    const file = await copyChosenFile(element);
    setPreviewed({ values, file, preview: await callAdmin("/api/admin/imports?dryRun=1", { body: file }) });
  }

  async function start({ file, preview }: Previewed): Promise<void> {
    // The panel offers Start only after the clashes have been ticked.
    const query = new URLSearchParams({ name: file.name, overwrite: preview.clashCount > 0 ? "1" : "0" });
    try {
      const { id } = await callAdmin<{ id: number }>(`/api/admin/imports?${query}`, { body: file });
      await form.leave(`/admin/imports/${id}`);
    } catch (error) {
      const newer = (error as ApiError).problem?.preview as ImportPreview | undefined;
      if (!newer) throw error;
      setPreviewed({ values, file, preview: newer });
      throw new Error("The shop has changed since the preview, so nothing was applied. Check the new preview.");
    }
  }

  const panel = previewed && (
    <PreviewPanel preview={previewed.preview} busy={form.busy} onStart={() => form.run(() => start(previewed))} />
  );
  return (
    <PreviewForm
      form={form}
      onPreview={preview}
      panel={panel}
      working="Reading the file…"
      promise="You will see what is new and what changes. Nothing is applied until you start the import."
    >
      <Field name="file" label="Catalogue file" type="file" accept={FILE_TYPES} hint={hint} required />
    </PreviewForm>
  );
}
