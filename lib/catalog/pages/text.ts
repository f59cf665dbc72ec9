import { tags } from "../tags";
import type { TextPage } from "../text-pages";
import { type Catalog, Moved, missingSlug, type Page, type PageRequest } from "./page";

export async function loadText(catalog: Catalog, request: PageRequest): Promise<Page<TextPage & { slug: string }>> {
  const slug = request.param.toLowerCase();
  // The footer's list is looked at first, so that invented addresses cost no query and no room in the cache.
  const isListed = (await catalog.shop()).pages.some((page) => page.slug === slug);
  const page = isListed && (await catalog.textPage(slug));
  if (!page) throw await missingSlug(catalog, "text_pages", request);
  if (slug !== request.param) throw new Moved({ ...request, param: slug }, 308);
  return { view: { slug, ...page[request.locale] }, tags: [tags.textPage(slug)] };
}
