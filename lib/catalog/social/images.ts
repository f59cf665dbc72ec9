import { getTableName, lt } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { expr, orm } from "@/db/orm";
import { socialImageHistory } from "@/db/schema/catalog";
import { type Asset, keepAssets, RETENTION_DAYS, readAsset } from "@/lib/platform/assets/store";
import { childProgram } from "@/lib/platform/child-program";
import type { ShopSettings } from "@/lib/platform/shop";
import type { WorkQueue } from "@/lib/platform/work-queue";
import { picturedProducts } from "../cards";
import { brandedImagePath, brandOf, type SocialImageContent, socialImagePath } from "./path";
import type { RenderRequest } from "./render";

/** @vercel/og blocks the event loop and never gives its memory back, so a child renders. */
const renderInChild = childProgram<RenderRequest, Buffer>("image-renderer", 20_000);

/** Room for about 2,000 images. One that was dropped is drawn again when it is next asked for. */
const MAX_STORED_BYTES = 256 * 2 ** 20;

/** Each costs a hash on the serving thread. */
const MAX_CANDIDATES = 2000;

/** Draws and stores the image at `path`, if some product or category has, or lately had, that very name and picture. */
export async function drawSocialImage(
  sql: Queryable,
  queue: WorkQueue,
  shop: ShopSettings,
  path: string,
): Promise<Asset | undefined> {
  const content = (await contentsFor(sql, path)).find(
    (candidate) => brandedImagePath(socialImagePath(candidate), shop) === path,
  );
  if (!content) return undefined;
  return queue(path, async () => {
    const drawnMeanwhile = await readAsset(sql, path);
    if (drawnMeanwhile) return drawnMeanwhile;
    const picture = (await readAsset(sql, content.picture)) as Asset;
    const logo = shop.logo && (await readAsset(sql, shop.logo.icon));
    const body = await renderInChild({
      name: content.name,
      picture: picture.body,
      brand: brandOf(shop),
      logo: logo?.body,
    });
    await keepAssets(sql, [{ path, contentType: "image/png", body }]);
    await trimSocialImages(sql);
    // If another origin stored it first, its bytes are the ones that this URL has.
    return readAsset(sql, path);
  });
}

/** Drops some of the oldest images beyond the limit, and says whether there were any. */
export async function trimSocialImages(sql: Queryable, maxBytes = MAX_STORED_BYTES): Promise<boolean> {
  const { count } = await sql`
    DELETE FROM assets WHERE path IN (
      SELECT path FROM assets WHERE path IN (
        SELECT path FROM (
          SELECT path, sum(octet_length(body)) OVER (ORDER BY used_at DESC, path) AS bytes
          FROM assets WHERE path LIKE '/og/%'
        ) AS newest_first WHERE bytes > ${maxBytes} ORDER BY bytes DESC LIMIT 100
      ) FOR UPDATE SKIP LOCKED
    )`;
  return count > 0;
}

async function contentsFor(sql: Queryable, path: string): Promise<SocialImageContent[]> {
  const [, subject, category, id] = /^\/og\/((c?)([1-9]\d{0,9}))-/.exec(path) ?? [];
  if (!subject || !id) return [];
  const current = category
    ? sql`
      SELECT unnest(ARRAY[c.name, c.name_vi]) AS name, picture.large
      FROM categories c JOIN pictures picture ON picture.id = c.picture_id WHERE c.id = ${id}::bigint`
    : sql`SELECT p.name, picture.large FROM ${picturedProducts(sql)} WHERE p.id = ${id}::bigint`;
  const history = sql(getTableName(socialImageHistory));
  return sql<SocialImageContent[]>`
    WITH own AS (${current} UNION SELECT name, large FROM ${history} JOIN pictures ON id = picture_id WHERE subject = ${subject}),
    -- A variant without a picture of its own has shown its gallery's first, or else its category's.
    borrowed AS (
      SELECT large FROM products p JOIN categories c ON c.id = p.category_id, LATERAL (
        SELECT c.picture_id
        UNION SELECT picture_id FROM group_pictures WHERE group_id = p.group_id
        UNION SELECT picture_id FROM ${history} WHERE subject = 'g' || p.group_id
      ) AS once JOIN pictures ON pictures.id = once.picture_id
      WHERE p.id = ${category ? 0 : id}::bigint AND p.group_id IS NOT NULL
    )
    SELECT ${subject}::text AS subject, name, large AS picture FROM (
      TABLE own UNION ALL (SELECT name, borrowed.large FROM own, borrowed LIMIT ${MAX_CANDIDATES})
    ) AS contents`;
}

export async function sweepSocialImages(sql: Queryable): Promise<boolean> {
  const cutoff = expr`now() - make_interval(days => ${RETENTION_DAYS})`;
  await orm(sql).delete(socialImageHistory).where(lt(socialImageHistory.replacedAt, cutoff));
  return trimSocialImages(sql);
}
