import type { ViewProps } from "@/components/storefront/view-props";
import { services } from "@/lib/origin/services";
import { noSuchPage } from "@/lib/platform/http/problem";
import { requestContext } from "@/lib/platform/http/request-context";
import type { PageName, Views } from "@/lib/routes";

/** A page in the route table that has no `page.tsx` here is a type error. */
interface PageFiles {
  category: typeof import("./categories/[slug]/page");
  home: typeof import("./page");
  product: typeof import("./products/[id]/page");
  sale: typeof import("./sale/page");
  search: typeof import("./search/page");
  text: typeof import("./pages/[slug]/page");
}
type Rendered<Name extends keyof PageFiles> = Name;

/** A page renders the very value that its ETag was made from. Loading it again could give a body that the ETag belies. */
export function viewProps<Name extends Rendered<PageName>>(name: Name): ViewProps<Name> {
  const { route, view, locale } = requestContext();
  if (route !== name || !view) throw noSuchPage();
  return { view: view as Views[Name], locale, publicUrl: services().settings.PUBLIC_URL };
}
