import type { ReactNode } from "react";
import { describePeriod, money, signOf } from "@/lib/price-jobs/describe";
import type { ListedChange, Serialized } from "@/lib/price-jobs/types";
import { Rows } from "./rows";

interface Props {
  label: string;
  changes: Serialized<ListedChange>[];
  total?: number;
  timeZone: string;
}

const PERCENT = new Intl.NumberFormat("en", { style: "percent", maximumFractionDigits: 1 });

function noteOn(change: Serialized<ListedChange>, timeZone: string): string[] {
  const { to, pays, pending } = change;
  if (change.kind === "saleEnd") return ["its sale ends"];
  if (change.kind === "saleBack") return ["its earlier sale comes back"];
  if (change.kind === "price") {
    return [pending ? "not applied yet" : "", pays < to ? `shoppers pay ${money(pays)} while a sale lasts` : ""];
  }
  const period = `on sale ${describePeriod(change.startsAt, change.endsAt, timeZone)}`;
  return [period, pays < to ? `another sale is cheaper than this one's ${money(to)}` : ""];
}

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
      {[...changes.entries()].map(([place, change]) => {
        const { id, sku, name, options, kind, from } = change;
        const to = kind === "price" ? change.to : change.pays;
        return (
          <tr key={place}>
            <td className="free-text">
              <a href={`/admin/products/${id}`}>{options.length > 0 ? `${name} (${options.join(" / ")})` : name}</a>
              <small>{[sku, ...noteOn(change, timeZone)].filter(Boolean).join(" · ")}</small>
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
