import type { Family } from "@cho-pho/cache";
import type { Queryable } from "@/db/client";
import { PAGE_SIZE, type Selection } from "./listing-query";
import { type Slice, selectSlice } from "./listing-sql";
import type { Scope } from "./tags";
import type { ListingQuery } from "./views";

/** Ids are cached twenty pages at a time, so that paging on, or the start of a sale, costs few loads. */
const BLOCK_SIZE = 20 * PAGE_SIZE;

export interface Block extends Selection {
  scope: Scope;
  offset: number;
}

export function loadBlock(sql: Queryable, { scope, offset, ...selection }: Block): Promise<Slice> {
  const source = { where: scope === "all" ? sql`true` : sql`s.category_id = ${scope}`, rank: sql`0` };
  return selectSlice(sql, source, selection, { offset, limit: BLOCK_SIZE });
}

/** The ids on one page of a category, or of the whole shop. A page past the end has none. */
export async function getListing(
  blocks: Family<Block, Slice>,
  scope: Scope,
  { page, ...selection }: ListingQuery,
): Promise<Slice> {
  const blockAt = async (offset: number): Promise<Slice> =>
    (await blocks.get({ ...selection, scope, offset })) as Slice;
  const start = (page - 1) * PAGE_SIZE;
  const within = start % BLOCK_SIZE;
  // The first block knows the total, so an invented page number reaches neither Redis nor PostgreSQL.
  const first = await blockAt(0);
  if (start >= first.total) return { ...first, ids: [] };
  const block = start < BLOCK_SIZE ? first : await blockAt(start - within);
  return { ...block, ids: block.ids.slice(within, within + PAGE_SIZE) };
}
