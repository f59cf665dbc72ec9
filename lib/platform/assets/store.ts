import { and, eq, inArray, lt, notLike } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { expr, isAnyOf, NOW, orm } from "@/db/orm";
import { assets } from "@/db/schema/catalog";

export interface Asset {
  /** The URL's path. It holds a hash, so its bytes never change. */
  path: string;
  contentType: string;
  body: Buffer;
}

/** Days that a build's files and social images outlive their last use. Product pictures are never removed. */
export const RETENTION_DAYS = 31;

export async function readAsset(sql: Queryable, path: string): Promise<Asset | undefined> {
  const { contentType, body } = assets;
  const [asset] = await orm(sql)
    .select({ path: assets.path, contentType, body })
    .from(assets)
    .where(eq(assets.path, path));
  return asset;
}

/** Adds what is new. What is there keeps its bytes, and counts as used now. */
export async function keepAssets(sql: Queryable, files: Asset[]): Promise<void> {
  const paths = files.map(({ path }) => path);
  const { path } = assets;
  const locked = orm(sql).select({ path }).from(assets).where(isAnyOf(path, paths)).orderBy(path).for("no key update");
  const kept = await orm(sql).update(assets).set({ usedAt: NOW }).where(inArray(path, locked)).returning({ path });
  const known = new Set(kept.map(({ path }) => path));
  for (const { path, contentType, body } of files.filter(({ path }) => !known.has(path))) {
    await orm(sql).insert(assets).values({ path, contentType, body }).onConflictDoNothing();
  }
}

export async function dropUnusedAssets(sql: Queryable): Promise<void> {
  const cutoff = expr`now() - make_interval(days => ${RETENTION_DAYS})`;
  await orm(sql)
    .delete(assets)
    .where(and(lt(assets.usedAt, cutoff), notLike(assets.path, "/img/%")));
}
