/** What the admin's forms call the fields of the API. */
export const FIELD_LABELS = {
  name: "Name",
  nameEn: "English name",
  nameVi: "Vietnamese name",
  slug: "Slug",
  optionNames: "Option names",
  options: "Options",
  sales: "Sales",
  sku: "SKU",
  categoryId: "Category",
  price: "List price",
  stock: "Stock",
  description: "English description",
  descriptionVi: "Vietnamese description",
  product: "Product id",
  "select.ids": "Ids",
  "select.skus": "SKUs",
  "select.search": "Words in the name",
  "change.percent": "By how much",
  "change.amount": "By how much",
  "change.price": "New price",
  startsAt: "Starts",
  endsAt: "Ends",
} as const;

const LABELS = new Map<string, string>(Object.entries(FIELD_LABELS));

/** The API words a refusal as `field: cause; field: cause`, where an item of a list is `field.3`. */
export function withFieldLabels(detail: string): string {
  return detail.replace(/(?<=^|; )([a-z.]+)(?:\.\d+)?(?=: )/gi, (whole, field: string) => LABELS.get(field) ?? whole);
}
