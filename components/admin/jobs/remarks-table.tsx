import type { ReactNode } from "react";
import type { Skipped } from "@/lib/price-jobs/types";
import { Rows } from "./rows";

interface Props {
  label: string;
  remarks: Skipped[];
  total?: number;
}

/** Skipped products and rows, or a file's faults. */
export function RemarksTable({ label, remarks, total }: Props): ReactNode {
  const head = (
    <>
      <th>What</th>
      <th>Why</th>
    </>
  );
  return (
    <Rows label={label} head={head} total={total}>
      {remarks.map((remark) => (
        <tr key={JSON.stringify(remark)}>
          {"id" in remark ? (
            <td>
              <a href={`/admin/products/${remark.id}`}>{remark.sku}</a>
            </td>
          ) : (
            <td>
              {remark.value || "(empty)"}
              <small>
                Row {remark.row}
                {remark.sheet && ` of ${remark.sheet}`}
              </small>
            </td>
          )}
          <td>{remark.reason}</td>
        </tr>
      ))}
    </Rows>
  );
}
