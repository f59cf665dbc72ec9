/** Every Redis key. An entity has one key for ever; the versions and variants of its value live inside. */
export const keys = {
  price: (productId: number): string => `price:${productId}`,
  product: (productId: number): string => `product:${productId}`,
  categories: "categories",
  /** Listings that depend only on which products there are and what they are called. */
  listings: (scope: Scope): string => `listings:${scope}`,
  /** Listings that also depend on prices, sales or being in stock. */
  offers: (scope: Scope): string => `offers:${scope}`,
} as const;

/** Every tag that an edge can be purged by. */
export const tags = {
  everything: "pages",
  /** On every page that shows the product. */
  product: (productId: number): string => `product-${productId}`,
  /** On a category's listings and on its products' pages. */
  category: (categoryId: number): string => `category-${categoryId}`,
  listings: (scope: Scope): string => `listings-${scope}`,
  offers: (scope: Scope): string => `offers-${scope}`,
} as const;

/** A category's id, or the whole shop. */
export type Scope = number | "all";

/** A row of the outbox, as the triggers write it. `ids` are products for the first two kinds, else categories. */
export interface Change {
  kind: "price" | "product" | "listings" | "offers" | "everything";
  ids: number[];
}

export interface Effects {
  keys: string[];
  tags: string[];
}

/** What some changes make stale. A price has no tag, because no page holds one. */
export function effectsOf(changes: readonly Change[]): Effects {
  const staleKeys = new Set<string>();
  const staleTags = new Set<string>();
  for (const { kind, ids } of changes) {
    if (kind === "everything") {
      // Redis needs no deletes: the trigger has begun a new epoch, which turns every value into a miss.
      staleTags.add(tags.everything);
    } else if (kind === "price" || kind === "product") {
      for (const id of ids) staleKeys.add(keys[kind](id));
      if (kind === "product") for (const id of ids) staleTags.add(tags.product(id));
    } else {
      for (const scope of [...ids, "all" as const]) {
        staleKeys.add(keys[kind](scope));
        staleTags.add(tags[kind](scope));
      }
    }
  }
  return { keys: [...staleKeys], tags: [...staleTags] };
}
