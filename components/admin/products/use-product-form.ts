import { useState } from "react";
import { readPrice } from "@/lib/admin/price-files/amount";
import { Unreadable } from "@/lib/admin/price-files/report";
import type { ProductFields } from "@/lib/admin/products/fields";
import type { Product } from "@/lib/admin/products/read";
import { toDecimal } from "@/lib/pricing/money";
import { ApiError, callAdmin } from "../call";
import { FIELD_LABELS } from "../field-labels";

export type FieldName = keyof ProductFields;
type Values = Partial<Record<FieldName, string | number | boolean | null>>;

export interface ProductFormState {
  values: Values;
  /** What others made of the fields that the last save ran into. */
  theirs: Values;
  edit(name: FieldName, value: string | boolean): void;
  save(): Promise<void>;
}

/** Sends only what was edited, with what it replaces. A sale of stock or another's edit is then never undone unseen. */
export function useProductForm(product: Product | undefined): ProductFormState {
  const [seen, setSeen] = useState(product);
  const [edits, setEdits] = useState<Values>({});
  const [theirs, setTheirs] = useState<Values>({});

  const shown = asTyped(seen ?? {});

  function edit(name: FieldName, value: string | boolean): void {
    const { [name]: _earlier, ...others } = edits;
    setEdits(String(value) === String(shown[name]) ? others : { ...others, [name]: value });
  }

  function send(): Promise<Product> {
    const fields = withPlainNumbers(edits);
    if (!seen) return callAdmin("/api/admin/products", { body: fields });
    const was = pick(seen, Object.keys(edits) as FieldName[]);
    return callAdmin(`/api/admin/products/${seen.id}`, { method: "PATCH", body: { ...fields, was } });
  }

  async function save(): Promise<void> {
    try {
      location.assign(`/admin/products/${(await send()).id}?saved=1`);
    } catch (error) {
      if (!(error instanceof ApiError && error.problem.changed)) throw error;
      const current = error.problem.product as Product;
      setSeen(current);
      setTheirs(pick(current, error.problem.changed as FieldName[]));
      throw new Error("Not saved: the marked fields changed while you were editing. Save again to replace them.");
    }
  }

  return { values: { ...shown, ...edits }, theirs: asTyped(theirs), edit, save };
}

function asTyped(values: Values): Values {
  return typeof values.price === "number" ? { ...values, price: toDecimal(values.price) } : values;
}

/** A price is read as in a price file, so 199.000 and 199k work here too. A stock may have its thousands marked. */
function withPlainNumbers({ price, stock, ...fields }: Values): Values {
  try {
    return {
      ...fields,
      price: price === undefined ? price : readPrice(String(price)),
      stock: stock === undefined ? stock : String(stock).replace(/(?<=\d)[., ](?=\d{3}\b)/g, ""),
    };
  } catch (error) {
    throw error instanceof Unreadable ? new Error(`${FIELD_LABELS.price}: “${error.value}” ${error.reason}.`) : error;
  }
}

function pick(product: Product, names: FieldName[]): Values {
  return Object.fromEntries(names.map((name) => [name, product[name]]));
}
