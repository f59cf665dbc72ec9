export const MAX_OPTIONS = 3;

/** Characters in a name, a slug, a SKU or an option. The editor and the importer share these, so each saves what the other did. */
export const MAX_LINE = 500;
export const MAX_DESCRIPTION = 200_000;

/** Bytes in a request, which leaves room for the most variants, and for both descriptions before and after an edit. */
export const PRODUCT_BODY_LIMIT = 2 ** 22;
