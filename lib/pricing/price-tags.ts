/** A price tag is named by its `data-price`: `42` for a product and `g7` for a group. The browser runs these functions too. */
import type { Price } from "./timeline";

export function tagOf({ id, group }: Price): string {
  return group ? `g${group.id}` : `${id}`;
}

/** The query that asks the price API for these tags. `filter` is the listing's, and matters only to groups. */
export function priceQuery(tags: string[], filter?: string): string {
  const ids = tags.filter((tag) => !tag.startsWith("g"));
  const groups = tags.flatMap((tag) => (tag.startsWith("g") ? tag.slice(1) : []));
  return groups.length > 0 ? `?ids=${ids}&groups=${groups}${filter ? `&${filter}` : ""}` : `?ids=${ids}`;
}
