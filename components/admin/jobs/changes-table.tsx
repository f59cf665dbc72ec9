import type { ReactNode } from "react";
import { type Change, type Serialized, SHOWN } from "@/lib/admin/jobs/types";
import { describePeriod, money, signOf } from "@/lib/admin/jobs/wording";
import { Rows } from "./rows";

interface Props {
  label: string;
  changes: Serialized<Change>[];
  total: number;
  timeZone: string;
}

const PERCENT = new Intl.NumberFormat("en", { style: "percent", maximumFractionDigits: 1 });

export function ChangesTable({ label, changes, total, timeZone }: Props): ReactNode {
  const head = (
    <>
      <th>Product</th>
      <th className="number">Before</th>
      <th className="number">After</th>
    </>
  );
  return (
    <Rows label={label} head={head} total={total}>
      {changes.slice(0, SHOWN).map((change) => {
        const { id, sku, name, kind, from, to } = change;
        return (
          <tr key={`${id} ${kind} ${from} ${"endsAt" in change && change.endsAt}`}>
            <td className="free-text">
              <a href={`/admin/products/${id}`}>{name}</a>
              <small>
                {sku}
                {change.kind === "sale" && ` · on sale ${describePeriod(change.startsAt, change.endsAt, timeZone)}`}
                {kind === "saleEnd" && " · its earlier sale ends"}
              </small>
            </td>
            <td className="number">{money(from)}</td>
            <td className="number">
              <strong>{money(to)}</strong>
              <small>{to === from ? "same" : signOf(to - from) + PERCENT.format(Math.abs(to - from) / from)}</small>
            </td>
          </tr>
        );
      })}
    </Rows>
  );
}
