import { parseId, quote } from "@/lib/platform/http/parse";
import { Problem } from "@/lib/platform/http/problem";
import { cardTags } from "../cards";
import { tags } from "../tags";
import type { Card, ProductDetails } from "../views";
import { type Catalog, Moved, type Page, type PageRequest } from "./page";

const RELATED = 4;

export async function loadProduct(
  catalog: Catalog,
  request: PageRequest,
): Promise<Page<ProductDetails & { related: Card[] }>> {
  const { id, groupId, movedTo } = await findProduct(catalog, request.param);
  if (movedTo) throw new Moved({ ...request, param: encodeURIComponent(movedTo) }, 308);
  const record = await catalog.product(id, request.locale);
  if (!record) throw await missingProduct(catalog, request, id);
  const { categoryId, neighbours, ...details } = record;
  const related = (await catalog.cards(neighbours, categoryId)).slice(0, RELATED);
  // The two differ only if the product changed groups between the two reads.
  const groupIds = new Set([groupId ?? [], details.group?.id ?? []].flat());
  return {
    view: { ...details, related },
    tags: [
      tags.category(categoryId),
      tags.product(id),
      ...related.flatMap(cardTags),
      ...Array.from(groupIds, tags.group),
    ],
    unshownTags: neighbours.filter((neighbour) => !related.some((card) => card.id === neighbour)).map(tags.product),
  };
}

/** A variant that was removed leads to what is left of its group. It may come back, so the redirect is not permanent. */
async function missingProduct(catalog: Catalog, request: PageRequest, id: number): Promise<Error> {
  const group = await catalog.slug(String(id));
  if (group?.productId) return new Moved({ ...request, param: encodeURIComponent(group.slug) });
  return new Problem(404, `There is no product ${id}.`);
}

/** The product that an address names. Digits are its id. Anything else is a group's slug, and names the first variant. */
export async function findProduct(
  catalog: Catalog,
  param: string,
): Promise<{ id: number; groupId?: number; movedTo?: string }> {
  if (/^\d+$/.test(param)) return { id: parseId(param) };
  const slug = decodeSlug(param);
  const found = await catalog.slug(slug);
  if (!found?.productId) throw new Problem(404, `There is no product ${quote(slug)}.`);
  return { id: found.productId, groupId: found.groupId, movedTo: found.slug === slug ? undefined : found.slug };
}

function decodeSlug(param: string): string {
  try {
    const slug = decodeURIComponent(param);
    // PostgreSQL's text cannot hold a NUL.
    if (!slug.includes("\0")) return slug;
  } catch {}
  throw new Problem(400, `The address ${quote(param)} is not valid percent-encoded text.`);
}
