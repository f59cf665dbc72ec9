import type { ViewProps } from "@/components/storefront/view-props";
import type { PageName } from "@/lib/catalog/views";
import { shop } from "@/lib/origin/services";
import { pageView, visit } from "@/lib/platform/http/request-context";

/** What the origin loaded for this public page. */
export function viewProps<Name extends PageName>(name: Name): ViewProps<Name> {
  return { view: pageView(name), locale: visit().locale, publicUrl: shop().settings.PUBLIC_URL };
}
