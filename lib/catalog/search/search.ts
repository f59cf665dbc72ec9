import type { Queryable } from "@/db/client";
import { workQueue } from "@/lib/platform/work-queue";
import { loadCards } from "../cards";
import { dependsOnOffers, PAGE_SIZE, type Selection, UNFILTERED } from "../listing-query";
import { type Range, type Slice, type Source, selectSlice } from "../listing-sql";
import type { Card, ListingQuery, Substitute } from "../views";
import { matching } from "./matching";
import { readingsOf } from "./readings";

const SUGGESTIONS = 6;

interface Search extends Range {
  q: string;
  selection: Selection;
  stillTyping: boolean;
}

type Results = Omit<Slice, "ids"> & { cards: Card[]; substitute: Substitute | null };

const NOTHING: Results = { cards: [], total: 0, validUntil: null, substitute: null };

export interface Searcher {
  search(q: string, query: ListingQuery): Promise<Results>;
  suggest(q: string): Promise<Card[]>;
}

/** Anyone can invent queries, so they are never cached in Redis. They take turns on two connections. */
export function createSearcher(sql: Queryable): Searcher {
  const queue = workQueue({ concurrency: 2, queueLength: 100, loadTimeoutMs: 5000 });
  const enqueue = async (wanted: Search): Promise<Results> =>
    wanted.q ? queue(JSON.stringify(wanted), () => run(sql, wanted)) : NOTHING;
  return {
    search: (q, { page, ...selection }) =>
      enqueue({ q, selection, stillTyping: false, offset: (page - 1) * PAGE_SIZE, limit: PAGE_SIZE }),
    suggest: async (q) =>
      (await enqueue({ q, selection: UNFILTERED, stillTyping: true, offset: 0, limit: SUGGESTIONS })).cards,
  };
}

async function run(sql: Queryable, { q, selection, stillTyping, ...range }: Search): Promise<Results> {
  const tried = new Set<string>();
  for await (const reading of readingsOf(sql, q, stillTyping)) {
    const source = matching(sql, reading);
    // Most words are in no category's name, and two readings then ask the same.
    const asked = JSON.stringify([source.where.text, source.where.parameters]);
    if (tried.has(asked)) continue;
    tried.add(asked);
    const { ids, ...slice } = await selectSlice(sql, source, selection, range);
    // A filter that leaves nothing must not turn the search into one for something else.
    if (slice.total === 0 && !(dependsOnOffers(selection) && (await findsAnything(sql, source)))) continue;
    const records = await loadCards(sql, ids, source.sku);
    return { ...slice, substitute: reading.substitute, cards: ids.flatMap((id) => records.get(id)?.card ?? []) };
  }
  return NOTHING;
}

async function findsAnything(sql: Queryable, source: Source): Promise<boolean> {
  return (await selectSlice(sql, { ...source, rank: sql`0` }, UNFILTERED, { offset: 0, limit: 0 })).total > 0;
}
