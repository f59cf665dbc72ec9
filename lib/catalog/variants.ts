import type { Fragment } from "postgres";
import type { Queryable } from "@/db/client";
import type { Locale } from "@/lib/platform/i18n/locale";
import type { Option } from "./views";

export interface Variant {
  id: number;
  /** One value for each of the group's option names. */
  options: string[];
}

/** Whether product `p` has no group, or is the variant that its group's own address shows. */
export function leadsItsGroup(sql: Queryable): Fragment {
  return sql`(p.group_id IS NULL OR NOT EXISTS (
    SELECT FROM products sibling
    WHERE sibling.group_id = p.group_id AND NOT sibling.archived AND (sibling.position, sibling.id) < (p.position, p.id)
  ))`;
}

/** What follows `/products/` in a product's canonical address. All the variants of a group share one. */
export function canonicalParam({ id, slug }: { id: number; slug: string | null }): string {
  return slug === null ? String(id) : encodeURIComponent(slug);
}

/** A product's name, told apart from its siblings' and from its English name: `Áo thun (T-shirt) – M / Đỏ`. */
export function fullName(name: string, nameEn: string, values: string[]): string {
  return [nameEn ? `${name} (${nameEn})` : name, values.filter(Boolean).join(" / ")].filter(Boolean).join(" – ");
}

/**
 * The picker of the `shown` variant. Each value leads to the variant that has it and keeps the most of the other
 * choices, the earlier options first. So no choice is a dead end, even where some combinations are not made.
 */
export function pickerFor(shown: Variant, optionNames: string[], variants: Variant[]): Option[] {
  const likeness = ({ id, options }: Variant): number =>
    id === shown.id
      ? Infinity
      : optionNames.reduce((sum, _, at) => (options[at] === shown.options[at] ? sum + 8 + (4 >> at) : sum), 0);

  return optionNames.flatMap((name, at) => {
    const nearest = new Map<string, Variant>();
    for (const variant of variants) {
      const value = variant.options[at];
      const rival = value && nearest.get(value);
      if (value && (!rival || likeness(variant) > likeness(rival))) nearest.set(value, variant);
    }
    const choices = Array.from(nearest, ([value, { id, options }]) => ({
      value,
      id,
      changesOthers: optionNames.some((_, other) => other !== at && options[other] !== shown.options[other]),
    }));
    return choices.length > 0 ? { name, value: shown.options[at] ?? "", choices } : [];
  });
}

/** The English name that goes beside the name of product `p`. It is empty on Vietnamese pages, and where it adds nothing. */
export function englishName(sql: Queryable, locale: Locale): Fragment {
  return locale === "en" ? sql`CASE WHEN p.name_en = p.name THEN '' ELSE p.name_en END` : sql`''`;
}
