"use client";

import { type ReactNode, useRef, useState } from "react";
import { useAction } from "@/components/admin/action";
import { callAdmin } from "@/components/admin/call";
import { PreviewSection } from "@/components/admin/jobs/preview-section";
import { Scripted } from "@/components/admin/scripted";
import type { ImportPreview } from "@/lib/admin/imports/types";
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

  async function start(file: File): Promise<void> {
    const { id } = await callAdmin<{ id: number }>(`/api/admin/imports?${new URLSearchParams({ name: file.name })}`, {
      body: file,
    });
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
          <PreviewPanel preview={previewed.preview} busy={busy} onStart={() => run(() => start(previewed.file))} />
        )}
      </PreviewSection>
    </div>
  );
}
