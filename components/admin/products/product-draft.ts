import type { GroupFields, Sale, VariantFields } from "@/lib/admin/products/group-fields";
import type { Group } from "@/lib/admin/products/read-group";
import { toDecimal } from "@/lib/pricing/money";
import { readPrice } from "@/lib/spreadsheets/amount";
import type { FormState } from "../form/use-form";

/** Numbers are text while they are typed. */
type Typed<Fields, Name extends keyof Fields> = Omit<Fields, Name> & Record<Name, string>;

/** A variant that has not been saved has a negative id. */
export type Row = Typed<Omit<VariantFields, "sales">, "price" | "stock"> & {
  id: number;
  sales: Typed<Sale, "price">[];
};

/** Each variant is under its id, so that `12.stock` names the same field here as in the API's conflicts. */
export type Draft = Typed<GroupFields, "categoryId"> & Record<number, Row | undefined>;

export const NEW_ROW = { sku: "", options: [], price: "", stock: "", archived: false, picture: null, sales: [] };

export const NEW_PRODUCT: Draft = {
  name: "",
  nameEn: "",
  slug: "",
  categoryId: "",
  description: "",
  descriptionVi: "",
  optionNames: [],
  gallery: [],
  [-1]: { ...NEW_ROW, id: -1, position: 0 },
};

export function toDraft({ variants, ...shared }: Group): Draft {
  const rows = variants.map((variant) => ({
    ...variant,
    options: shared.optionNames.map((_, index) => variant.options[index] ?? ""),
    price: toDecimal(variant.price),
    stock: String(variant.stock ?? ""),
    sales: variant.sales.map((sale) => ({ ...sale, price: toDecimal(sale.price) })),
  }));
  return { ...shared, categoryId: String(shared.categoryId), ...Object.fromEntries(rows.map((row) => [row.id, row])) };
}

const isVariant = ([name]: [string, unknown]): boolean => Number.isInteger(Number(name));

export function rowsOf(draft: Draft): Row[] {
  const rows = Object.entries(draft).flatMap((entry) => (isVariant(entry) && entry[1] ? [entry[1] as Row] : []));
  return rows.sort((a, b) => a.position - b.position);
}

/** The stored values of the fields that `edits` names. */
function pick(stored: object | undefined, edits: object): object {
  return Object.fromEntries(Object.entries(stored ?? {}).filter(([name]) => name in edits));
}

/** The variants that a save sends. */
export function editedRows({ values, edits }: FormState<Draft>): Row[] {
  return rowsOf(values).filter(({ id }) => id < 0 || edits[id]);
}

/** Only what was edited, with what it replaces in `seen`. A sale of stock or another's edit is then never undone unseen. */
export function requestOf(form: FormState<Draft>, seen: Group | undefined): object {
  const { edits, read } = form;
  const shared = Object.fromEntries(Object.entries(edits).filter((entry) => !isVariant(entry)));
  const variants = editedRows(form).map(({ id, ...all }) => {
    const own: Partial<Row> = id < 0 ? all : (edits[id] as Partial<Row>);
    const stored = seen?.variants.find((variant) => variant.id === id);
    return {
      ...own,
      ...(id > 0 && { id, was: pick(stored, own) }),
      // A price is read as in a price file, so 199.000 and 199k work here too.
      ...("price" in own && { price: read(`${id}.price`, readPrice) }),
      // A stock may have its thousands marked, and an empty one is not counted.
      ...("stock" in own && {
        stock: read(`${id}.stock`, (text) => text.replace(/(?<=\d)[., ](?=\d{3}\b)/g, "") || null),
      }),
      sales: own.sales?.map((sale, at) => ({
        id: sale.id,
        price: read(`${id}.sales.${at}.price`, readPrice),
        startsAt: sale.startsAt || null,
        endsAt: sale.endsAt || null,
      })),
    };
  });
  // Option values mean something only under the names that they were typed for.
  const reliedOn = variants.some(({ options }) => options) && { optionNames: true };
  return { ...shared, variants, was: seen && pick(seen, { ...shared, ...reliedOn }) };
}
