/** A category's id, or the whole shop. */
export type Scope = number | "all";

/** Where a row's column goes, in the rules of `lib/cached.ts`. */
type Column = `{${string}}`;

/** Every tag. Cached values and pages carry them, and changed rows make them stale. */
export const tags = {
  /** On every page. */
  allPages: "pages",
  /** On a product's price and stock. No page holds those, so no edge is purged by it. */
  price: <Id extends number | Column>(productId: Id) => `price-${productId}` as const,
  /** On every page that shows the product. */
  product: <Id extends number | Column>(productId: Id) => `product-${productId}` as const,
  /** On a text page. */
  textPage: <Slug extends string>(slug: Slug) => `text-${slug}` as const,
  /** On whatever shows a group's name, gallery or variants. A change to any variant counts, but for price and stock. */
  group: <Id extends number | Column>(groupId: Id) => `group-${groupId}` as const,
  /** On the answer to which group has a slug, so that a new group is found at once. No page carries it. */
  slug: <Slug extends string>(slug: Slug) => `slug-${slug}` as const,
  /** On a category's listings and on its products' pages. */
  category: (categoryId: number): string => `category-${categoryId}`,
  /** On pages that name the categories which have products. */
  assortment: "assortment",
  /** On listings that depend only on which products there are and what they are called. */
  listings: <Id extends Scope | Column>(scope: Id) => `listings-${scope}` as const,
  /** On listings that also depend on prices, sales or being in stock. */
  offers: <Id extends Scope | Column>(scope: Id) => `offers-${scope}` as const,
} as const;
