/** The admin and catalogue files name a picture by one URL: its source, fetched or not, or else the shop's own. */
import type { Fragment } from "postgres";
import type { Queryable } from "@/db/client";

/** PostgreSQL indexes values of up to about 2,700 bytes. */
const MAX_URL_BYTES = 2000;
export const PICTURE_URL_RULE = `must be an http or https URL of at most ${MAX_URL_BYTES} bytes`;

export function isPictureUrl(url: string): boolean {
  return /^https?:\/\//i.test(url) && Buffer.byteLength(url) <= MAX_URL_BYTES && URL.canParse(url);
}

/** The URL of the picture with an id, or null. `publicUrl` goes before the shop's own paths. */
function pictureUrl(sql: Queryable, pictureId: Fragment, publicUrl = ""): Fragment {
  return sql`coalesce(
    (SELECT source.url FROM picture_sources source WHERE source.picture_id = ${pictureId}),
    (SELECT ${publicUrl}::text || stored.large FROM pictures stored WHERE stored.id = ${pictureId})
  )`;
}

/** The URL of product `p`'s own picture, or null if it has none and waits for none. */
export function variantPictureUrl(sql: Queryable, publicUrl = ""): Fragment {
  return sql`coalesce(
    (SELECT source.url FROM wanted_pictures wanted JOIN picture_sources source ON source.id = wanted.source_id
      WHERE wanted.product_id = p.id),
    ${pictureUrl(sql, sql`p.picture_id`, publicUrl)}
  )`;
}

/** A subquery for one group's gallery, as rows of `position`, `url` and `alt`. Positions give the order, and can have gaps. */
export function galleryUrls(sql: Queryable, groupId: Fragment, publicUrl = ""): Fragment {
  return sql`(
    SELECT position, coalesce(wanted.alt, shown.alt) AS alt, coalesce(
      (SELECT source.url FROM picture_sources source WHERE source.id = wanted.source_id),
      ${pictureUrl(sql, sql`shown.picture_id`, publicUrl)}
    ) AS url
    FROM (SELECT * FROM group_pictures mine WHERE mine.group_id = ${groupId}) AS shown
    FULL JOIN (SELECT * FROM wanted_pictures mine WHERE mine.group_id = ${groupId}) AS wanted USING (position)
  )`;
}

/** The same gallery as a JSON list of `{ url, alt }`. */
export function galleryJson(sql: Queryable, groupId: Fragment, publicUrl = ""): Fragment {
  return sql`(
    SELECT coalesce(json_agg(json_build_object('url', url, 'alt', alt) ORDER BY position), '[]')
    FROM ${galleryUrls(sql, groupId, publicUrl)} AS gallery
  )`;
}

/** The id of the shop's own picture at a URL, or null. The path holds a hash of the bytes, so the host does not matter. */
export function ownPictureId(sql: Queryable, url: Fragment): Fragment {
  return sql`(
    SELECT min(own.id) FROM pictures own WHERE own.large = substring(${url} FROM '^(?:https?://[^/]+)?(/img/[^/]+)$')
  )`;
}

/** A URL as the functions above give it without a `publicUrl`, so that the two can be compared. */
export function canonicalUrl(sql: Queryable, url: Fragment): Fragment {
  return sql`coalesce(${pictureUrl(sql, ownPictureId(sql, url))}, ${url})`;
}
