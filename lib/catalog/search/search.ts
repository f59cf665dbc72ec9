import type { Queryable } from "@/db/client";
import type { Shop } from "@/lib/origin/services";
import { Problem } from "@/lib/platform/http/problem";
import { lane } from "@/lib/platform/work-queue";
import { loadCards } from "../cards";
import { dependsOnOffers, PAGE_SIZE, type Selection, UNFILTERED } from "../listing-query";
import { type Range, type Slice, type Source, selectSlice } from "../listing-sql";
import type { Card, ListingQuery, Substitute } from "../views";
import { matching } from "./matching";
import { readingsOf } from "./readings";

export const MAX_QUERY_LENGTH = 200;
const SUGGESTIONS = 6;

interface Search extends Range {
  q: string;
  selection: Selection;
  stillTyping: boolean;
}

type Results = Omit<Slice, "ids"> & { cards: Card[]; substitute: Substitute | null };

const NOTHING: Results = { cards: [], total: 0, validUntil: null, substitute: null };

// Anyone can invent queries, so they never touch Redis.
const searches = lane("searches", { concurrency: 2, queueLength: 100, loadTimeoutMs: 5000 });

/** A query as it is shown back to the shopper. */
export function parseSearchQuery(text: string | null): string {
  const q = (text ?? "").normalize("NFC").replace(/\s+/g, " ").trim();
  if (q.length > MAX_QUERY_LENGTH)
    throw new Problem(400, `A search can be at most ${MAX_QUERY_LENGTH} characters long.`);
  if (q.includes("\0")) throw new Problem(400, "A search cannot hold a NUL character.");
  return q;
}

export function search(shop: Shop, q: string, { page, ...selection }: ListingQuery): Promise<Results> {
  return enqueue(shop, { q, selection, stillTyping: false, offset: (page - 1) * PAGE_SIZE, limit: PAGE_SIZE });
}

export async function suggest(shop: Shop, q: string): Promise<Card[]> {
  return (await enqueue(shop, { q, selection: UNFILTERED, stillTyping: true, offset: 0, limit: SUGGESTIONS })).cards;
}

async function enqueue(shop: Shop, wanted: Search): Promise<Results> {
  return wanted.q ? searches(shop, JSON.stringify(wanted), () => run(shop.sql, wanted)) : NOTHING;
}

async function run(sql: Queryable, { q, selection, stillTyping, ...range }: Search): Promise<Results> {
  for await (const reading of readingsOf(sql, q, stillTyping)) {
    const source = matching(sql, reading);
    const { ids, ...slice } = await selectSlice(sql, source, selection, range);
    // A filter that leaves nothing must not turn the search into one for something else.
    if (slice.total === 0 && !(dependsOnOffers(selection) && (await findsAnything(sql, source)))) continue;
    const records = await loadCards(sql, ids);
    return { ...slice, substitute: reading.substitute, cards: ids.flatMap((id) => records.get(id)?.card ?? []) };
  }
  return NOTHING;
}

async function findsAnything(sql: Queryable, source: Source): Promise<boolean> {
  return (await selectSlice(sql, { ...source, rank: sql`0` }, UNFILTERED, { offset: 0, limit: 0 })).total > 0;
}
