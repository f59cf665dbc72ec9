import type { ViewProps } from "@/components/storefront/view-props";
import { services } from "@/lib/origin/services";
import { noSuchPage } from "@/lib/platform/http/problem";
import { requestContext } from "@/lib/platform/http/request-context";
import type { PageName, Views } from "@/lib/routes";

/** Each public `page.tsx` adds its name to `PublicPages`, so a page in the route table without one is a type error. */
type Rendered<Name extends keyof PublicPages> = Name;

/** A page renders the very value that its ETag was made from. Loading it again could give a body that the ETag belies. */
export function viewProps<Name extends Rendered<PageName>>(name: Name): ViewProps<Name> {
  const { route, view, locale } = requestContext();
  if (route !== name || !view) throw noSuchPage();
  return { view: view as Views[Name], locale, publicUrl: services().settings.PUBLIC_URL };
}
