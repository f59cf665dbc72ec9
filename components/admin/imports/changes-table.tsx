import type { ReactNode } from "react";
import { Rows } from "@/components/admin/jobs/rows";
import type { ChangedVariant, VariantValues } from "@/lib/import/types";
import { formatMoney } from "@/lib/pricing/money";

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

const HEAD = (
  <>
    <th>Variant</th>
    <th>Now → after the import</th>
  </>
);

export function ChangesTable({ variants, total }: { variants: ChangedVariant[]; total: number }): ReactNode {
  return (
    <Rows label="Changes" head={HEAD} total={total}>
      {variants.map((variant) => {
        const { sku, name, options, before, salePrice } = variant;
        const changes = before ? variant.changes : ["price", ...(salePrice ? ["sale"] : []), "stock"];
        return (
          <tr key={sku}>
            <td className="free-text">
              {[name, ...options].join(", ")}
              <small>{before ? sku : `${sku}, new`}</small>
            </td>
            <td className="free-text">
              {changes.map((change) => (
                <div key={change}>{describe(change, variant)}</div>
              ))}
            </td>
          </tr>
        );
      })}
    </Rows>
  );
}
