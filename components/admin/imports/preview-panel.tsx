import { type ReactNode, useEffect, useRef } from "react";
import { RemarksTable } from "@/components/admin/jobs/remarks-table";
import { Rows } from "@/components/admin/jobs/rows";
import type { ImportPreview } from "@/lib/admin/imports/types";
import { describeCounts } from "@/lib/admin/imports/wording";
import { countOf } from "@/lib/admin/jobs/wording";
import { formatMoney } from "@/lib/pricing/money";

interface Props {
  preview: ImportPreview;
  busy: boolean;
  onStart(): void;
}

const CHANGES: Record<string, string> = {
  categoryId: "category",
  groupId: "product",
  optionNames: "option names",
  slug: "address",
  position: "order",
  archived: "status",
  sku: "SKU",
};

const HEAD = (
  <>
    <th>Variant</th>
    <th className="number">Price</th>
    <th className="number">Stock</th>
  </>
);

export function PreviewPanel({ preview, busy, onStart }: Props): ReactNode {
  const { created, updated, skipped, skippedCount, unusedColumns, examples } = preview;
  const total = created + updated;
  const heading = useRef<HTMLHeadingElement>(null);
  // Focus scrolls a phone to the preview, and has a screen reader announce it.
  useEffect(() => heading.current?.focus(), []);

  return (
    <>
      <h2 ref={heading} tabIndex={-1}>
        {total > 0 ? `${countOf(total, "variant")} to import` : "Nothing to change"}
      </h2>
      <p>{describeCounts(preview)}.</p>
      {unusedColumns.length > 0 && (
        <details open={unusedColumns.length <= 5}>
          <summary>Columns that are not used: {unusedColumns.length}</summary>
          <p className="free-text">{unusedColumns.join(", ")}</p>
        </details>
      )}
      {skippedCount > 0 && (
        <details open={skippedCount <= 10}>
          <summary>Skipped or archived: {skippedCount}</summary>
          <RemarksTable label="Skipped or archived" remarks={skipped} total={skippedCount} />
        </details>
      )}
      {total > 0 && (
        <>
          <Rows label="Changes" head={HEAD} total={total}>
            {examples.map(({ sku, name, options, price, salePrice, stock, changes }) => (
              <tr key={sku}>
                <td className="free-text">
                  {[name, ...options].join(", ")}
                  <small>
                    {sku}: {changes.map((change) => CHANGES[change] ?? change).join(", ")}
                  </small>
                </td>
                <td className="number">
                  {formatMoney(price, "en")}
                  {salePrice && <small>Sale: {formatMoney(salePrice, "en")}</small>}
                </td>
                <td className="number">{stock ?? "Not counted"}</td>
              </tr>
            ))}
          </Rows>
          <button className="button primary" type="button" disabled={busy} onClick={onStart}>
            {busy ? "Starting…" : "Start the import"}
          </button>
        </>
      )}
    </>
  );
}
