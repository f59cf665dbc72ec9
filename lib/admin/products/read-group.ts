import type { Queryable } from "@/db/client";
import { readShopSettings } from "@/lib/catalog/shop";
import { Problem } from "@/lib/platform/http/problem";
import { unfinishedSales } from "@/lib/price-jobs/plan-sales";
import { OPEN_END, writeMoment } from "@/lib/pricing/moments";
import { galleryJson, ownPictureId, variantPictureUrl } from "../pictures/urls";
import type { GroupFields, VariantFields } from "./group-fields";

export interface Variant extends VariantFields {
  id: number;
}

/** What there is to show for a picture's URL: its small file once the shop has it, or why the last fetch failed. */
export interface Preview {
  small: string | null;
  error: string | null;
}

/** A product with all of its variants. An ordinary product reads as one variant, with no options and no `groupId`. */
export interface Group extends GroupFields {
  groupId: number | null;
  variants: Variant[];
  previews: Record<string, Preview>;
}

/** Times are on the shop's clock, so that the editor can show them as they are. */
async function withSales(sql: Queryable, variants: Omit<Variant, "sales">[]): Promise<Variant[]> {
  const { timeZone } = await readShopSettings(sql);
  const stored = await unfinishedSales(
    sql,
    variants.map(({ id }) => id),
  );
  return variants.map((variant) => ({
    ...variant,
    sales: (stored.get(variant.id) ?? [])
      .toSorted((a, b) => a.id - b.id)
      .map(({ id, price, startsAt, endsAt }) => ({
        id,
        price,
        // Plain SQL can start a sale at -infinity, which is no date.
        startsAt: +startsAt > 0 ? writeMoment(startsAt, timeZone) : null,
        endsAt: endsAt < OPEN_END ? writeMoment(endsAt, timeZone) : null,
      })),
  }));
}

/** The group of product `id`. The descriptions and the category are that product's. */
export async function readGroup(sql: Queryable, id: number): Promise<Group> {
  const [shared] = await sql<Omit<Group, "variants" | "previews">[]>`
    SELECT p.group_id, coalesce(g.slug, '') AS slug, coalesce(g.option_names, '{}') AS option_names,
      CASE WHEN g.option_names <> '{}' THEN g.name ELSE p.name END AS name,
      CASE WHEN g.option_names <> '{}' THEN g.name_en ELSE p.name_en END AS name_en,
      p.description, p.description_vi, p.category_id,
      ${galleryJson(sql, sql`p.group_id`)} AS gallery
    FROM products p LEFT JOIN product_groups g ON g.id = p.group_id WHERE p.id = ${id}`;
  if (!shared) throw new Problem(404, `There is no product ${id}.`);
  const rows = await sql<Omit<Variant, "sales">[]>`
    SELECT id, sku, options, price, stock, archived, position, ${variantPictureUrl(sql)} AS picture
    FROM products p WHERE id = ${id} OR group_id = ${shared.groupId} ORDER BY position, id`;
  const variants = await withSales(sql, rows);
  const urls = [...shared.gallery.map(({ url }) => url), ...variants.flatMap(({ picture }) => picture ?? [])];
  const previews = await sql<(Preview & { url: string })[]>`
    SELECT url, picture.small, source.error
    FROM unnest(${urls}::text[]) AS given (url) LEFT JOIN picture_sources source USING (url)
    LEFT JOIN pictures picture ON picture.id = coalesce(source.picture_id, ${ownPictureId(sql, sql`given.url`)})`;
  return { ...shared, variants, previews: Object.fromEntries(previews.map(({ url, ...preview }) => [url, preview])) };
}
