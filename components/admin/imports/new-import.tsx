"use client";

import { type ReactNode, useRef, useState } from "react";
import { useAction } from "@/components/admin/action";
import { type ApiError, callAdmin } from "@/components/admin/call";
import { PreviewSection } from "@/components/admin/jobs/preview-section";
import { Scripted } from "@/components/admin/scripted";
import type { ImportPreview } from "@/lib/import/types";
import { PreviewPanel } from "./preview-panel";

export function NewImport({ currency }: { currency: string }): ReactNode {
  const [previewed, setPreviewed] = useState<{ file: File; preview: ImportPreview } | null>(null);
  const input = useRef<HTMLInputElement>(null);
  const { run, busy, error } = useAction();

  async function preview(chosen: File): Promise<void> {
    setPreviewed(null);
    // The copy is what is imported, even if the file is saved again after its preview.
    const bytes = await chosen.arrayBuffer().catch((cause) => {
      throw new Error("The file has changed or moved. Choose it again.", { cause });
    });
    const file = new File([bytes], chosen.name);
    setPreviewed({ file, preview: await callAdmin("/api/admin/imports?dryRun=1", { body: file }) });
  }

  async function start(file: File, overwrite: boolean): Promise<void> {
    const query = new URLSearchParams({ name: file.name, overwrite: overwrite ? "1" : "0" });
    const { id } = await callAdmin<{ id: number }>(`/api/admin/imports?${query}`, { body: file }).catch(
      (refusal: ApiError) => {
        const preview = refusal.problem?.preview as ImportPreview | undefined;
        if (!preview) throw refusal;
        setPreviewed({ file, preview });
        throw new Error("The shop has changed since the preview, so nothing was applied. Check the new preview.");
      },
    );
    setPreviewed(null);
    location.assign(`/admin/imports/${id}`);
  }

  return (
    <div className="job-editor">
      <form
        className="panel"
        onChange={() => setPreviewed(null)}
        onSubmit={(event) => {
          event.preventDefault();
          const file = input.current?.files?.[0];
          if (file) run(() => preview(file));
        }}
      >
        <Scripted busy={busy}>
          <label className="field">
            <span>Catalogue file</span>
            <input ref={input} type="file" accept=".csv,.tsv,.txt,.xlsx,.xml,.gz" required />
            <small>
              An export of Shopify or WooCommerce, or a sheet with Name, Price and Stock columns, as CSV or .xlsx. Its
              prices are read as {currency}.
            </small>
          </label>
          <button className={previewed ? "button" : "button primary"} type="submit">
            Preview
          </button>
        </Scripted>
      </form>
      <PreviewSection
        busy={busy}
        error={error}
        working="Reading the file…"
        promise="You will see what is new and what changes. Nothing is applied until you start the import."
      >
        {previewed && (
          <PreviewPanel
            preview={previewed.preview}
            busy={busy}
            onStart={(overwrite) => run(() => start(previewed.file, overwrite))}
          />
        )}
      </PreviewSection>
    </div>
  );
}
