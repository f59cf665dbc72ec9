import { and, ne } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { expr, isAnyOf, orm } from "@/db/orm";
import { searchWords } from "@/db/schema/catalog";

/** A word of a query or of the catalogue. */
export interface Term {
  /** As it is written, in lower case: "lồng". */
  spelling: string;
  /** Without its accents: "long". It holds nothing that tsquery or LIKE would take for syntax. */
  word: string;
  /** The accents alone, in a fixed order. */
  accents: string;
}

export interface CategoryName {
  id: number;
  language: "en" | "vi";
  words: string[];
  /** With their accents. */
  spellings: string[];
  /** Whether it names several kinds of goods, as "Tea & Coffee" does. */
  isList: boolean;
}

export function termsOf(sql: Queryable, text: string): Promise<Term[]> {
  return sql<Term[]>`SELECT * FROM search_terms(${text})`;
}

/** Every way in which products spell these folded words. */
export function spellingsOf(sql: Queryable, words: string[]): Promise<Term[]> {
  return orm(sql)
    .selectDistinct()
    .from(searchWords)
    .where(isAnyOf(searchWords.word, [...new Set(words)]));
}

/** The products' words that go on from an accented term, and have at least its accents. */
export async function completionsOf(sql: Queryable, { word, accents }: Term): Promise<Term[]> {
  const terms = await orm(sql)
    .selectDistinct()
    .from(searchWords)
    .where(and(expr`${searchWords.word} ^@ ${word}`, ne(searchWords.accents, "")));
  return terms.filter((term) => [...accents].every((accent) => term.accents.includes(accent)));
}

export function categoryNames(sql: Queryable): Promise<CategoryName[]> {
  return sql<CategoryName[]>`
    SELECT id, language, string_to_array(search_fold(title), ' ') AS words,
           string_to_array(search_spell(title), ' ') AS spellings, title ~* '[&,/+]| (and|và) ' AS is_list
    FROM categories, LATERAL (VALUES ('en', name), ('vi', name_vi)) AS names (language, title) ORDER BY id`;
}
