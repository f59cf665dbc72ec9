import type { Locale } from "@/lib/platform/i18n/locale";
import type { PageName, Views } from "@/lib/routes";

/** All that a public page and its metadata depend on. Nothing here is about the visitor. */
export interface ViewProps<Name extends PageName> {
  view: Views[Name];
  locale: Locale;
  /** The base of absolute URLs. */
  publicUrl: string;
}
