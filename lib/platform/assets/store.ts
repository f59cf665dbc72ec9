import type { Queryable } from "@/db/client";

export interface Asset {
  /** The URL's path. It holds a hash, so its bytes never change. */
  path: string;
  contentType: string;
  body: Buffer;
}

/** Days that a build's files and social images outlive their last use. Product pictures are never removed. */
export const RETENTION_DAYS = 31;

export async function readAsset(sql: Queryable, path: string): Promise<Asset | undefined> {
  const [asset] = await sql<Asset[]>`SELECT path, content_type, body FROM assets WHERE path = ${path}`;
  return asset;
}

/** Adds what is new. What is there keeps its bytes, and counts as used now. */
export async function keepAssets(sql: Queryable, assets: Asset[]): Promise<void> {
  const paths = assets.map(({ path }) => path);
  const kept = await sql<{ path: string }[]>`
    UPDATE assets SET used_at = now()
    WHERE path IN (SELECT path FROM assets WHERE path = ANY(${paths}) ORDER BY path FOR NO KEY UPDATE)
    RETURNING path`;
  const known = new Set(kept.map(({ path }) => path));
  for (const { path, contentType, body } of assets.filter(({ path }) => !known.has(path))) {
    await sql`INSERT INTO assets (path, content_type, body) VALUES (${path}, ${contentType}, ${body}) ON CONFLICT DO NOTHING`;
  }
}

export async function dropUnusedAssets(sql: Queryable): Promise<void> {
  await sql`DELETE FROM assets WHERE used_at < now() - make_interval(days => ${RETENTION_DAYS}) AND path NOT LIKE '/img/%'`;
}
