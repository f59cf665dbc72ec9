import { parseId } from "@/lib/platform/http/parse";
import { Problem } from "@/lib/platform/http/problem";
import { tags } from "../tags";
import type { Card, ProductDetails } from "../views";
import type { Catalog, Page, PageRequest } from "./page";

const RELATED = 4;

export async function loadProduct(
  catalog: Catalog,
  { locale, param }: PageRequest,
): Promise<Page<ProductDetails & { related: Card[] }>> {
  const id = parseId(param);
  const record = await catalog.product(id, locale);
  if (!record) throw new Problem(404, `There is no product ${id}.`);
  const { product, category, socialImage, categoryId, neighbours } = record;
  const related = (await catalog.cards(neighbours, categoryId)).slice(0, RELATED);
  return {
    view: { product, category, related, socialImage },
    tags: [tags.category(categoryId), ...[product, ...related].map((card) => tags.product(card.id))],
    unshownTags: neighbours.filter((neighbour) => !related.some((card) => card.id === neighbour)).map(tags.product),
  };
}
