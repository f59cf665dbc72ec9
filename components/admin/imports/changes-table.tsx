import type { ReactNode } from "react";
import type { ChangedVariant, VariantValues } from "@/lib/import/types";
import { formatMoney } from "@/lib/pricing/money";
import { type Column, Table } from "../table";

/** Each kind of change, with its label and, where it is short enough to show, its value. */
const FIELDS: Record<string, [label: string, show?: (values: VariantValues) => string | undefined]> = {
  price: ["Price", ({ price }) => formatMoney(price, "en")],
  sale: ["Sale price", ({ salePrice }) => (salePrice ? formatMoney(salePrice, "en") : undefined)],
  stock: ["Stock", ({ stock }) => String(stock ?? "not counted")],
  archived: ["Status", ({ archived }) => (archived ? "archived" : "active")],
  sku: ["SKU", ({ sku }) => sku],
  name: ["Name", ({ name }) => name],
  categoryId: ["Category", ({ category }) => category],
  options: ["Options", ({ options }) => options.join(", ")],
  optionNames: ["Option names", ({ optionNames }) => optionNames.join(", ")],
  slug: ["Address", ({ slug }) => slug],
  groupId: ["Product", ({ slug }) => slug],
  description: ["Description"],
  pictures: ["Pictures"],
  position: ["Order"],
};

function describe(change: string, variant: ChangedVariant): string {
  const [label = change, show] = FIELDS[change] ?? [];
  if (!show) return `${label}: changed`;
  const values = [variant.before ?? [], variant].flat().map((shown) => show(shown) || "none");
  return `${label}: ${values.join(" → ")}`;
}

function nameOf({ sku, name, options, before }: ChangedVariant): ReactNode {
  return (
    <>
      {[name, ...options].join(", ")}
      <small>{before ? sku : `${sku}, new`}</small>
    </>
  );
}

function changesOf(variant: ChangedVariant): ReactNode {
  const changes = variant.before ? variant.changes : ["price", ...(variant.salePrice ? ["sale"] : []), "stock"];
  return changes.map((change) => <div key={change}>{describe(change, variant)}</div>);
}

const COLUMNS: Column<ChangedVariant>[] = [
  ["Variant", nameOf, "free-text"],
  ["Now → after the import", changesOf, "free-text"],
];

export function ChangesTable({ variants, total }: { variants: ChangedVariant[]; total: number }): ReactNode {
  return <Table label="Changes" className="job-rows" rows={variants} columns={COLUMNS} total={total} />;
}
