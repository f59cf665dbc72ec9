/** The product form's values in one flat record: `name` for a shared field, and `12.stock` for a field of variant 12. */

import type { GroupFields, Sale, VariantFields } from "@/lib/admin/products/group-fields";
import type { Group } from "@/lib/admin/products/read-group";
import { toDecimal } from "@/lib/pricing/money";
import { readPrice } from "@/lib/spreadsheets/amount";
import { Unreadable } from "@/lib/spreadsheets/report";
import { FIELD_LABELS } from "../field-labels";

export type Values = Record<string, unknown>;
/** Numbers are text while they are typed. */
type Typed<Fields, Name extends keyof Fields> = Omit<Fields, Name> & Record<Name, string>;
export type SharedDraft = Typed<GroupFields, "categoryId">;
export type SaleDraft = Typed<Sale, "price">;
export type VariantDraft = Typed<Omit<VariantFields, "sales">, "price" | "stock"> & { sales: SaleDraft[] };
/** A variant that has not been saved has a negative id. */
export type Row = VariantDraft & { id: number };

export const BLANK: Values = {
  name: "",
  nameEn: "",
  slug: "",
  categoryId: "",
  description: "",
  descriptionVi: "",
  optionNames: [],
  gallery: [],
};

export function withPrefix(id: number, fields: object): Values {
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [`${id}.${name}`, value]));
}

export function flatten({ groupId: _groupId, previews: _previews, variants, ...shared }: Group): Values {
  return Object.assign(shared, ...variants.map(({ id, ...fields }) => withPrefix(id, fields)));
}

export function unflatten(values: Values): { shared: Values; variants: Map<number, Values> } {
  const shared: Values = {};
  const variants = new Map<number, Values>();
  for (const [path, value] of Object.entries(values)) {
    const [id, name] = path.split(".");
    if (name) variants.set(Number(id), { ...variants.get(Number(id)), [name]: value });
    else shared[path] = value;
  }
  return { shared, variants };
}

export function asTyped(values: Values): Values {
  const typed = (path: string, value: unknown): unknown => {
    if (path.endsWith(".price")) return toDecimal(value as number);
    if (path.endsWith(".sales")) return (value as Sale[]).map((sale) => ({ ...sale, price: toDecimal(sale.price) }));
    return /\.stock$|^categoryId$/.test(path) ? String(value ?? "") : value;
  };
  return Object.fromEntries(Object.entries(values).map(([path, value]) => [path, typed(path, value)]));
}

/**
 * A price is read as in a price file, so 199.000 and 199k work here too. A stock may have its thousands marked, and an
 * empty one is not counted. `which` names the variant in an error.
 */
export function withPlainNumbers({ price, stock, sales, ...fields }: Partial<VariantDraft>, which: string): Values {
  function read(label: string, text: string): number | null {
    try {
      return readPrice(text);
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      throw new Error(`${label}${which}: “${error.value}” ${error.reason}.`);
    }
  }
  return {
    ...fields,
    price: price === undefined ? price : read(FIELD_LABELS.price, price),
    stock: stock === undefined ? stock : stock.trim().replace(/(?<=\d)[., ](?=\d{3}\b)/g, "") || null,
    sales: sales?.map((sale) => ({ ...sale, price: read("Sale price", sale.price) })),
  };
}
