import type { ReactNode } from "react";
import { describePeriod, money, signOf } from "@/lib/price-jobs/describe";
import type { ListedChange, Serialized } from "@/lib/price-jobs/types";
import { type Column, Table } from "../table";
import "./jobs.css";

type Change = Serialized<ListedChange>;

interface Props {
  label: string;
  changes: Change[];
  total?: number;
  timeZone: string;
}

const PERCENT = new Intl.NumberFormat("en", { style: "percent", maximumFractionDigits: 1 });

function noteOn(change: Change, timeZone: string): string[] {
  const { to, pays, pending } = change;
  if (change.kind === "saleEnd") return ["its sale ends"];
  if (change.kind === "saleBack") return ["its earlier sale comes back"];
  if (change.kind === "price") {
    return [pending ? "not applied yet" : "", pays < to ? `shoppers pay ${money(pays)} while a sale lasts` : ""];
  }
  const period = `on sale ${describePeriod(change.startsAt, change.endsAt, timeZone)}`;
  return [period, pays < to ? `another sale is cheaper than this one's ${money(to)}` : ""];
}

function productOf(change: Change, timeZone: string): ReactNode {
  const { id, sku, name, options } = change;
  return (
    <>
      <a href={`/admin/products/${id}`}>{options.length > 0 ? `${name} (${options.join(" / ")})` : name}</a>
      <small>{[sku, ...noteOn(change, timeZone)].filter(Boolean).join(" · ")}</small>
    </>
  );
}

function priceAfter({ kind, from, to: listed, pays }: Change): ReactNode {
  const to = kind === "price" ? listed : pays;
  return (
    <>
      <strong>{money(to)}</strong>
      <small>{to === from ? "same" : signOf(to - from) + PERCENT.format(Math.abs(to - from) / from)}</small>
    </>
  );
}

export function ChangesTable({ changes, timeZone, ...table }: Props): ReactNode {
  const columns: Column<Change>[] = [
    ["Product", (change) => productOf(change, timeZone), "free-text"],
    ["Before", ({ from }) => money(from), "number"],
    ["After", priceAfter, "number"],
  ];
  return <Table {...table} className="job-rows" rows={changes} columns={columns} />;
}
