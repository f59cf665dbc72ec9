import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { ImportProgress } from "@/components/admin/imports/progress";
import { RemarksPanel } from "@/components/admin/jobs/remarks-table";
import { FetchedPictures } from "@/components/admin/pictures/fetched";
import { readFetchStatus } from "@/lib/admin/pictures/status";
import { describeCounts, REMARK_TITLES } from "@/lib/import/describe";
import { getImport } from "@/lib/import/queries";
import { parseId } from "@/lib/platform/http/parse";

export const metadata: Metadata = { title: "Import" };

export default async function ImportPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { sql } = await requireAdmin();
  const found = await getImport(sql, parseId((await params).id, "import id"));
  const { id, name, status, total, done, error, skipped, skippedCount, undoneBy, canUndo, kept, keptCount } = found;
  const pictures = await readFetchStatus(sql);
  return (
    <div className="stack">
      <a href="/admin/imports">← Import</a>
      <h1 className="free-text">{name || `Import ${id}`}</h1>
      <section className="panel stack" aria-label="Progress">
        <ImportProgress {...{ id, status, total, done, undoneBy, canUndo }} />
        <p>
          {describeCounts(found)}
          {undoneBy && `, before an undo by ${undoneBy}`}.{" "}
          {status === "running" ? "It goes on if you leave this page." : <a href="/admin/products">See the products</a>}
        </p>
        {error && (
          <p className="notice bad">
            The database refused a batch: {error}.{" "}
            {undoneBy ? "Undo the rest once that is put right." : "Import the file again to apply the rest."}
          </p>
        )}
      </section>
      <RemarksPanel label={REMARK_TITLES.kept} remarks={kept} total={keptCount} />
      {status !== "running" && pictures.waiting + pictures.failed > 0 && (
        <FetchedPictures initial={pictures} heading="h2" />
      )}
      <RemarksPanel label={REMARK_TITLES.skipped} remarks={skipped} total={skippedCount} />
    </div>
  );
}
