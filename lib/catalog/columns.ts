import type { Fragment } from "postgres";
import type { Queryable } from "@/db/client";
import type { Locale } from "@/lib/platform/i18n/locale";

/** The name of category `c` in a language. The Vietnamese one is optional. */
export function categoryName(sql: Queryable, locale: Locale): Fragment {
  return locale === "vi" ? sql`coalesce(nullif(c.name_vi, ''), c.name)` : sql`c.name`;
}

/** The description of product `p` in a language, or in the other if it has only that. */
export function description(sql: Queryable, locale: Locale): Fragment {
  return locale === "vi"
    ? sql`coalesce(nullif(p.description_vi, ''), p.description)`
    : sql`coalesce(nullif(p.description, ''), p.description_vi)`;
}
