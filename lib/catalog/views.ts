/** View models: all that a public page shows. They hold no price, no stock and nothing about the visitor. */

interface Picture {
  /** 320 pixels square. */
  small: string;
  /** 720 pixels square. */
  large: string;
}

/** A product, or a whole group. For a group, `id` is one of its variants. */
export interface Card {
  id: number;
  name: string;
  /** Empty if there is none, or if it is the same as `name`. */
  nameEn: string;
  slug: string | null;
  picture: Picture;
  /** A group without options only gives one product a slug and a gallery. */
  group: { id: number; hasOptions: boolean } | null;
  /** On the card of one variant, which a search named by its SKU: its option values, such as `M / Red`. */
  variant?: string;
}

/** `name` is in the page's language. */
export interface CategoryLink {
  slug: string;
  name: string;
  picture: Picture;
}

export type Sort = "relevance" | "name" | "newest" | "price-asc" | "price-desc";
/** A key of `priceBands()`. */
export type Band = string;

/** The `sort`, `band`, `sale=1`, `stock=1` and `page` parameters. A null sort is the listing's own order. */
export interface ListingQuery {
  sort: Sort | null;
  band: Band | null;
  sale: boolean;
  stock: boolean;
  page: number;
  /** Set when the order is by name and the page is English. */
  byEnglishName?: true;
}

export interface Listing {
  query: ListingQuery;
  /** Set if the listing is of one category. */
  categoryId?: number;
  cards: Card[];
  total: number;
  pages: number;
  /** When a sale next starts or ends, in epoch milliseconds, if that can change the listing. */
  validUntil: number | null;
}

/** What a search looked for instead, when nothing has the words as they were typed. */
export interface Substitute {
  kind: "unfinished" | "corrected";
  q: string;
}

export interface GalleryPicture extends Picture {
  alt: string;
}

/** One row of the variant picker. `value` is the shown variant's. */
export interface Option {
  name: string;
  value: string;
  /** `id` is the variant that a value leads to. It `changesOthers` if no variant keeps the other choices. */
  choices: { value: string; id: number; changesOthers: boolean }[];
}

export interface ProductDetails {
  product: { id: number; sku: string; name: string; nameEn: string; description: string };
  /** The product's own picture, and then the rest of its group's gallery. There is always one. */
  pictures: GalleryPicture[];
  group: { id: number; name: string; options: Option[] } | null;
  /** The slug or id in its canonical address, percent-encoded. */
  canonical: string;
  category: Pick<CategoryLink, "slug" | "name">;
  socialImage: string;
}
