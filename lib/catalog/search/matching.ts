import type { Fragment } from "postgres";
import type { Queryable } from "@/db/client";
import type { Source } from "../listing-sql";
import { otherNumbersOf } from "./plurals";
import type { Reading } from "./readings";
import type { CategoryName, Term } from "./vocabulary";

/** The products that a reading finds, and their order. `search_lexemes()` in the migrations explains the lexemes. */
export function matching(sql: Queryable, reading: Reading): Source {
  const { terms, vocabulary, completions, asPhrase } = reading;
  const sku = terms.map(({ word }) => word).join("");
  const bySku = completions && /\d/.test(sku) ? sql`s.sku ^@ ${sku}` : sql`s.sku = ${sku}`;
  const byWords = sql`s.words @@ ${toTsquery(reading)}::text::tsquery`;

  // These run for every match, and a chain of ORs is quicker than LIKE ANY.
  const any = (conditions: Fragment[]): Fragment => sql` OR `.join(conditions);
  const phrases = phrasesOf(reading);
  const like = (column: "name" | "gist", before: string, after: string): Fragment =>
    any(phrases.map((phrase) => sql`s.${sql(column)} LIKE ${before + phrase + after}`));
  const onwards = completions ? "%" : " %";
  const [inName, inGist] = [like("name", "% ", onwards), like("gist", "% ", onwards)];
  const closeness = sql`CASE
    WHEN ${like("name", " ", onwards)} THEN
      CASE WHEN ${like("name", " ", " ")} THEN 1 WHEN ${like("name", " ", " %")} THEN 2 ELSE 3 END
    WHEN ${inName} THEN 4
    WHEN ${inGist} THEN 5
    WHEN s.name LIKE ${`% ${terms[0]?.word} %`} THEN 6
    ELSE 7 END`;

  // Being in the named category counts for more than having the typed accents, and that for more than closeness.
  const unlessAny = (steps: number, conditions: Fragment[]): Fragment =>
    conditions.length > 0 ? sql`+ CASE WHEN ${any(conditions)} THEN 0 ELSE ${steps}::integer END` : sql``;
  const inNamedCategory = namedCategories(reading).map(({ id }) => sql`s.category_id = ${id}`);
  // Only an unfinished word, or a name without any accents, can match with other accents than were typed.
  const accented = terms.findLast(({ accents }) => accents);
  const spelledAsTyped = (accented ? [accented, ...spelledLike(accented, vocabulary)] : []).map(
    ({ spelling }) => sql`strpos(s.name_accented || s.gist_accented, ${spelling}) > 0`,
  );

  // Variants share their names, so words that stand in one of those find them all.
  const typed = `% ${phrases[0]} %`;
  const inSharedName = sql` AND `.join([
    sql`(s.name LIKE ${typed} OR s.name_en LIKE ${typed})`,
    ...terms.flatMap(({ accents, spelling }) =>
      accents ? sql`' ' || s.name_accented || ' ' LIKE ${`% ${spelling} %`}` : [],
    ),
  ]);

  return {
    where: asPhrase ? sql`${byWords} AND (${inName} OR ${inGist})` : sql`${byWords} OR ${bySku}`,
    rank: sql`CASE WHEN s.sku = ${sku} THEN 0
      ELSE ${closeness} ${unlessAny(10, spelledAsTyped)} ${unlessAny(20, inNamedCategory)} END`,
    findsWholeGroup: sql`${inSharedName} AND NOT EXISTS (SELECT FROM product_index WHERE sku = ${sku})`,
    sku,
  };
}

/** The folded query as it was typed, and with its words in the other number: all of them, or only the last. */
function phrasesOf({ terms, vocabulary }: Reading): string[] {
  const typed = terms.map(({ word }) => word);
  const other = terms.map((term) => otherNumbersIn(vocabulary, term)[0] ?? term.word);
  return [...new Set([typed, other, [...typed.slice(0, -1), ...other.slice(-1)]].map((words) => words.join(" ")))];
}

function toTsquery(reading: Reading): string {
  const { terms, categories, completions, byCategoryWords } = reading;
  const lexeme = ({ id }: CategoryName): string => `'#${id}'`;
  const conditions = terms.map((term, at) => {
    const goesOn = at === terms.length - 1 ? completions : undefined;
    const byCategory = byCategoryWords
      ? categories.filter((name) => name.words.some((_, place) => standsAt(name, place, term, goesOn !== undefined)))
      : [];
    return anyOf([...lexemesOf(term, reading.vocabulary, goesOn), ...byCategory.map(lexeme)]);
  });
  return anyOf([[...new Set(conditions)].join(" & "), ...namedCategories(reading).map(lexeme)]);
}

function lexemesOf(term: Term, vocabulary: Term[], completions: Term[] | undefined): string[] {
  const folded = `'${term.word}'${completions ? ":*" : ""}`;
  const spelled = ({ spelling }: Term): string => `'=${spelling}'`;
  const accentedAs = (word: string): Term[] => vocabulary.filter((known) => known.word === word && known.accents);
  if (term.accents) {
    const same = completions ?? spelledLike(term, vocabulary);
    // A name that was written without any accents may mean this word too.
    return [...same.map(spelled), `${folded} & '='`];
  }
  // A plural is English, so "hats" finds "hat" and not "hạt".
  const english = (word: string): string =>
    [`'${word}'`, ...accentedAs(word).map((known) => `!${spelled(known)}`)].join(" & ");
  return [folded, ...otherNumbersIn(vocabulary, term).map(english)];
}

/** The products' spellings of an accented term. */
function spelledLike({ word, accents }: Term, vocabulary: Term[]): Term[] {
  return vocabulary.filter((known) => known.word === word && known.accents === accents);
}

function otherNumbersIn(vocabulary: Term[], { word, accents }: Term): string[] {
  return accents ? [] : otherNumbersOf(word).filter((form) => vocabulary.some(({ spelling }) => spelling === form));
}

/**
 * The categories whose every product is what the query asks for: it is the whole name, or the noun at its
 * head, which English puts last ("Tropical Fruit") and Vietnamese first. "Tea & Coffee" is not all coffee.
 */
function namedCategories({ categories, terms }: Reading): CategoryName[] {
  return categories.filter((name) => {
    const spare = name.words.length - terms.length;
    if (spare < 0 || (spare > 0 && name.isList)) return false;
    const start = name.language === "en" ? spare : 0;
    return terms.every((term, at) => standsAt(name, start + at, term, false));
  });
}

function standsAt({ language, words, spellings }: CategoryName, place: number, term: Term, goesOn: boolean): boolean {
  const theirs = (term.accents ? spellings : words)[place] ?? "";
  if (goesOn ? theirs.startsWith(term.spelling) : theirs === term.spelling) return true;
  return language === "en" && otherNumbersOf(term.spelling).includes(theirs);
}

function anyOf(queries: string[]): string {
  return `(${queries.join(" | ")})`;
}
