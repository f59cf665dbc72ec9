/** Gives galleries and variants their pictures by URL: at once if the shop has the picture, and else when it is fetched. */
import type { Fragment } from "postgres";
import type { Queryable, Transaction } from "@/db/client";
import { lockProducts } from "@/db/transaction";
import { canonicalUrl, galleryJson, ownPictureId, variantPictureUrl } from "./urls";

export interface Gallery {
  groupId: number;
  /** The whole gallery, in order. A picture without an `alt` keeps the one that it has. */
  pictures: { url: string; alt?: string | null }[];
}

export interface VariantPicture {
  productId: number;
  /** Null takes the variant's own picture away. */
  url: string | null;
}

/** The galleries that differ from the shop's, each with every `alt` filled in. It writes nothing, so a preview can use it. */
export function changedGalleries(sql: Queryable, galleries: Gallery[]): Promise<Gallery[]> {
  return sql<Gallery[]>`
    SELECT given."groupId" AS group_id, asked.pictures
    FROM jsonb_to_recordset(${JSON.stringify(galleries)}::text::jsonb) AS given ("groupId" integer, pictures jsonb),
    LATERAL (SELECT ${galleryJson(sql, sql`given."groupId"`)}::jsonb AS pictures OFFSET 0) AS present,
    LATERAL (
      SELECT coalesce(jsonb_agg(jsonb_build_object('url', url, 'alt', coalesce(alt, (
        SELECT old ->> 'alt' FROM jsonb_array_elements(present.pictures) AS old WHERE old ->> 'url' = url LIMIT 1
      ), '')) ORDER BY place), '[]') AS pictures
      FROM (
        SELECT ${canonicalUrl(sql, sql`(picture ->> 'url')`)} AS url, picture ->> 'alt' AS alt, place
        FROM jsonb_array_elements(given.pictures) WITH ORDINALITY AS item (picture, place) OFFSET 0
      ) AS listed
    ) AS asked
    WHERE asked.pictures <> present.pictures`;
}

/** The variants whose picture differs from the shop's. It writes nothing. */
export function changedVariantPictures(sql: Queryable, variants: VariantPicture[]): Promise<VariantPicture[]> {
  return sql<VariantPicture[]>`
    SELECT p.id AS product_id, given.url
    FROM jsonb_to_recordset(${JSON.stringify(variants)}::text::jsonb) AS given ("productId" integer, url text)
    JOIN products p ON p.id = given."productId"
    WHERE ${canonicalUrl(sql, sql`given.url`)} IS DISTINCT FROM ${variantPictureUrl(sql)}`;
}

/** Replaces these galleries, and returns the ids of the groups that changed. Each URL must pass `isPictureUrl`. */
export async function queueGalleries(tx: Transaction, galleries: Gallery[]): Promise<number[]> {
  const changed = await changedGalleries(tx, galleries);
  const ids = changed.map(({ groupId }) => groupId);
  if (ids.length === 0) return ids;
  const places = changed
    .flatMap(({ groupId, pictures }) => pictures.map((picture, position) => ({ ...picture, id: groupId, position })))
    // Sources are fetched in this order, so every product gets its first picture before any gets its second.
    .sort((a, b) => a.position - b.position);
  await tx`SELECT FROM product_groups WHERE id = ANY(${ids}) ORDER BY id FOR NO KEY UPDATE`;
  const asked = await addSources(tx, places);
  await tx`DELETE FROM wanted_pictures WHERE group_id = ANY(${ids})`;
  // A picture stays until the one that replaces it has arrived, unless it has moved elsewhere in the gallery.
  await tx`
    WITH asked AS (${asked()})
    DELETE FROM group_pictures shown WHERE group_id = ANY(${ids}) AND (
      (group_id, position) NOT IN (SELECT id, position FROM asked WHERE picture_id IS NULL)
      OR (group_id, picture_id) IN (SELECT id, picture_id FROM asked WHERE picture_id IS NOT NULL)
    )`;
  await tx`
    WITH asked AS (${asked()}), waiting AS (
      INSERT INTO wanted_pictures (group_id, position, alt, source_id)
      SELECT id, position, alt, source_id FROM asked WHERE picture_id IS NULL
    )
    INSERT INTO group_pictures (group_id, position, alt, picture_id)
    SELECT id, position, alt, picture_id FROM asked WHERE picture_id IS NOT NULL`;
  return ids;
}

/** Sets these variants' own pictures, and returns the ids of those that changed. Each URL must pass `isPictureUrl`. */
export async function queueVariantPictures(tx: Transaction, variants: VariantPicture[]): Promise<number[]> {
  const places = (await changedVariantPictures(tx, variants)).map(({ productId, url }) => ({ id: productId, url }));
  const ids = places.map(({ id }) => id);
  if (ids.length === 0) return ids;
  await lockProducts(tx, tx`SELECT unnest(${ids}::integer[])`);
  const asked = await addSources(tx, places);
  await tx`DELETE FROM wanted_pictures WHERE product_id = ANY(${ids})`;
  await tx`
    WITH asked AS (${asked()}), waiting AS (
      INSERT INTO wanted_pictures (product_id, source_id)
      SELECT id, source_id FROM asked WHERE picture_id IS NULL AND source_id IS NOT NULL
    )
    UPDATE products p SET picture_id = asked.picture_id FROM asked
    WHERE p.id = asked.id AND (asked.picture_id IS NOT NULL OR asked.source_id IS NULL)`;
  return ids;
}

/** Records the new URLs. It returns a query for the places, each with its `source_id` and any `picture_id`. */
async function addSources(tx: Transaction, places: { id: number; url: string | null }[]): Promise<() => Fragment> {
  const urls = [...new Set(places.flatMap(({ url }) => url ?? []))];
  await tx`
    INSERT INTO picture_sources (url)
    SELECT url FROM unnest(${urls}::text[]) AS given (url) WHERE ${ownPictureId(tx, tx`given.url`)} IS NULL
    ON CONFLICT DO NOTHING`;
  // The fetcher locks a source while it hands the picture out, so it cannot miss a place that is being added.
  await tx`SELECT FROM picture_sources WHERE url = ANY(${urls}) FOR KEY SHARE`;
  return () => tx`
    SELECT given.*, known.id AS source_id, coalesce(${ownPictureId(tx, tx`given.url`)}, known.picture_id) AS picture_id
    FROM jsonb_to_recordset(${JSON.stringify(places)}::text::jsonb) AS given (id integer, position integer, url text, alt text)
    LEFT JOIN picture_sources known USING (url)`;
}

/** Gives a source its picture, and hands that to every place that waits for it. */
export async function deliverPicture(tx: Transaction, sourceId: number, pictureId: number): Promise<void> {
  await tx`SELECT FROM picture_sources WHERE id = ${sourceId} FOR UPDATE`;
  await tx`UPDATE picture_sources SET picture_id = ${pictureId}, due_at = NULL, error = NULL WHERE id = ${sourceId}`;
  await lockProducts(tx, tx`SELECT product_id FROM wanted_pictures WHERE source_id = ${sourceId} AND product_id > 0`);
  await tx`
    WITH served AS (DELETE FROM wanted_pictures WHERE source_id = ${sourceId} RETURNING *), galleries AS (
      INSERT INTO group_pictures (group_id, position, alt, picture_id)
      SELECT group_id, position, alt, ${pictureId} FROM served WHERE group_id IS NOT NULL
      ON CONFLICT (group_id, position) DO UPDATE SET alt = excluded.alt, picture_id = excluded.picture_id
    )
    UPDATE products SET picture_id = ${pictureId} WHERE id IN (SELECT product_id FROM served)`;
}
