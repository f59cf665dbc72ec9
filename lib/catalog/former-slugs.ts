import type { Queryable } from "@/db/client";

/** The tables that are small enough to have all their former slugs cached as one value. */
export type SlugOwner = "categories" | "text_pages";

export type SlugMove = Record<"former" | "slug", string>;

export async function loadSlugMoves(sql: Queryable, owner: SlugOwner): Promise<SlugMove[]> {
  const moves = await sql<SlugMove[]>`
    SELECT f.slug AS former, owned.slug FROM former_slugs f JOIN ${sql(owner)} owned USING (id)
    WHERE f.owner = ${owner} AND f.slug <> owned.slug`;
  return [...moves];
}
