import type { Locale } from "@/lib/platform/i18n/locale";

export interface PageRequest {
  locale: Locale;
  /** The id or slug in the path. */
  param: string;
  query: URLSearchParams;
}
