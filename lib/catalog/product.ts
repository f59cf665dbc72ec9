import type { Queryable } from "@/db/client";
import type { Locale } from "@/lib/platform/i18n/locale";
import { picturedProducts } from "./cards";
import { categoryName, description } from "./columns";
import { socialImagePath } from "./social/path";
import { canonicalParam, englishName, leadsItsGroup, pickerFor, type Variant } from "./variants";
import type { GalleryPicture, ProductDetails } from "./views";

/** It may hold its category's name, because a change to any category empties the cache. */
export interface ProductRecord extends ProductDetails {
  categoryId: number;
  /** Only suggestions: no write to these products reaches this record, so each is checked when the page is put together. */
  neighbours: number[];
}

/** What a slug names. A group that has nothing on show has no product. */
export interface SlugRecord {
  groupId: number;
  productId: number | null;
  /** The group's slug today, which is another if a former one was asked for. */
  slug: string;
}

interface GroupRow {
  id: number;
  slug: string;
  name: string;
  names: string[];
  variants: Variant[];
  gallery: GalleryPicture[] | null;
}

type Row = Record<"sku" | "name" | "nameEn" | "description" | "small" | "large" | "slug" | "categoryName", string> &
  Variant & { categoryId: number; neighbours: number[]; group: GroupRow | null };

const NEIGHBOURS = 5;

export async function loadProducts(sql: Queryable, ids: number[], locale: Locale): Promise<Map<number, ProductRecord>> {
  const nearby = sql`
    SELECT id, picture_id FROM products p
    WHERE category_id = shown.category_id AND NOT archived AND (group_id = shown.group_id) IS NOT TRUE
      AND ${leadsItsGroup(sql)}`;
  const rows = await sql<Row[]>`
    SELECT shown.*,
      -- The products that follow it in its category, or else come before, with new pictures ahead of repeats.
      ARRAY(
        SELECT id FROM (
          (${nearby} AND id > shown.id ORDER BY category_id, id LIMIT 12)
          UNION ALL (${nearby} AND id < shown.id ORDER BY category_id DESC, id DESC LIMIT 12)
        ) AS near
        ORDER BY picture_id IS NOT DISTINCT FROM shown.picture_id,
          row_number() OVER (PARTITION BY picture_id ORDER BY id < shown.id, abs(id - shown.id)),
          id < shown.id, abs(id - shown.id)
        LIMIT ${NEIGHBOURS}
      ) AS neighbours,
      (
        SELECT json_build_object(
          'id', g.id, 'slug', g.slug, 'name', g.name, 'names', g.option_names,
          'variants', (
            SELECT json_agg(json_build_object('id', id, 'options', options) ORDER BY position, id)
            FROM products WHERE group_id = g.id AND NOT archived
          ),
          'gallery', (
            SELECT json_agg(json_build_object('small', small, 'large', large, 'alt', alt) ORDER BY position)
            FROM group_pictures JOIN pictures ON id = picture_id WHERE group_id = g.id
          )
        ) FROM product_groups g WHERE g.id = shown.group_id
      ) AS "group"
    FROM (
      SELECT p.id, p.sku, p.name, p.options, p.group_id, p.picture_id, picture.small, picture.large, p.category_id, c.slug,
        ${englishName(sql, locale)} AS name_en, ${description(sql, locale)} AS description,
        ${categoryName(sql, locale)} AS category_name
      FROM ${picturedProducts(sql)} WHERE p.id = ANY(${ids}) AND NOT p.archived
    ) AS shown`;
  return new Map(rows.map((row) => [row.id, toRecord(row)]));
}

function toRecord(row: Row): ProductRecord {
  const { id, sku, name, nameEn, description, small, large, categoryId, neighbours, group } = row;
  // A key keeps its first place, so the product's own picture leads, and takes any alt text that the gallery has for it.
  const pictures = new Map(
    [{ small, large, alt: "" }, ...(group?.gallery ?? [])].map((picture) => [picture.large, picture]),
  );
  return {
    product: { id, sku, name, nameEn, description },
    pictures: [...pictures.values()],
    group: group && { id: group.id, name: group.name, options: pickerFor(row, group.names, group.variants) },
    canonical: canonicalParam({ id, slug: group?.slug ?? null }),
    category: { slug: row.slug, name: row.categoryName },
    socialImage: socialImagePath({ subject: String(id), name, picture: large }),
    categoryId,
    neighbours,
  };
}

/** A variant's id counts as a former slug of its group. */
export async function loadSlugs(sql: Queryable, slugs: string[]): Promise<Map<string, SlugRecord>> {
  const rows = await sql<(SlugRecord & { asked: string })[]>`
    SELECT asked, slug, id AS group_id,
      (SELECT id FROM products WHERE group_id = g.id AND NOT archived ORDER BY position, id LIMIT 1) AS product_id
    FROM unnest(${slugs}::text[]) AS asked JOIN product_groups g ON g.id = coalesce(
      (SELECT id FROM product_groups WHERE slug = asked),
      (SELECT group_id FROM products WHERE id = substring(asked FROM '^[0-9]{1,10}$')::bigint),
      (SELECT id FROM former_slugs WHERE owner = 'product_groups' AND slug = asked)
    )`;
  return new Map(rows.map(({ asked, ...record }) => [asked, record]));
}
