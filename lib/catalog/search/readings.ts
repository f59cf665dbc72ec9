import type { Queryable } from "@/db/client";
import type { Substitute } from "../views";
import { otherNumbersOf } from "./plurals";
import { DISTINCTIVE_FROM, typoCorrections } from "./typos";
import { type CategoryName, categoryNames, completionsOf, spellingsOf, type Term, termsOf } from "./vocabulary";

/** One way to understand a query. */
export interface Reading {
  terms: Term[];
  /** How products spell the terms, in the singular and in the plural. */
  vocabulary: Term[];
  categories: CategoryName[];
  /** Lets any word of a category's name stand in for a product's own. */
  byCategoryWords?: boolean;
  /** Lets the last word go on: to one of these if it has accents, and otherwise to anything. */
  completions?: Term[];
  /** Takes the words only side by side and in order, which is the evidence that a guess needs. */
  asPhrase?: boolean;
  /** What to tell the shopper, unless this is what they typed. */
  substitute: Substitute | null;
}

/** Each one that finds nothing costs a query. */
const MOST_CORRECTIONS = 12;
/** A longer query has too many slips to try. */
const MOST_CORRECTED_WORDS = 12;

/** The ways to read a query, from the most literal to the most forgiving. Search takes the first that finds anything. */
export async function* readingsOf(sql: Queryable, query: string, stillTyping: boolean): AsyncGenerator<Reading> {
  const [terms, categories] = await Promise.all([termsOf(sql, query), categoryNames(sql)]);
  const last = terms.at(-1);
  if (!last) return;
  const literal = { terms, vocabulary: await vocabularyFor(sql, terms), categories, substitute: null };
  // One letter starts a word in most of the catalogue.
  const mayGoOn = terms.length > 1 || last.word.length > 1;

  if (!stillTyping || !mayGoOn) yield* withCategoryWords(literal);
  if (mayGoOn) {
    const completions = last.accents ? await completionsOf(sql, last) : [];
    yield* withCategoryWords({ ...literal, completions, substitute: { kind: "unfinished", q: query } });
  }
  if (terms.length > 1 && terms.some(({ accents }) => accents)) {
    yield corrected({ ...literal, terms: terms.map(({ word }) => plain(word)), asPhrase: true });
  }
  if (terms.length <= MOST_CORRECTED_WORDS) yield* correctionsOf(sql, literal);
}

/** The readings with one slip put right, in which every word is one of the catalogue's. */
async function* correctionsOf(sql: Queryable, literal: Reading): AsyncGenerator<Reading> {
  const { terms } = literal;
  const alone = terms.length === 1;
  const unknown = terms.filter((term) => !isKnown(term, wordsOf(literal)));
  if (unknown.length > 1) return;
  // Accents are typed on purpose, so "thuốc" is a word that the shop lacks, and no slip for "thuộc".
  const suspects = alone || unknown.length > 0 ? unknown : terms.filter(({ accents }) => !accents);
  const guesses = suspects
    .filter(({ accents }) => !(alone && accents))
    .flatMap((term) => typoCorrections(term.word, alone).map((slip) => ({ term, meant: slip.split(" ").map(plain) })));
  if (guesses.length === 0) return;
  const vocabulary = await vocabularyFor(sql, [...terms, ...guesses.flatMap(({ meant }) => meant)]);
  const known = wordsOf({ ...literal, vocabulary });
  const plausible = guesses.filter(({ meant }) => meant.every((term) => isKnown(term, known)));

  for (const { term, meant } of plausible.slice(0, MOST_CORRECTIONS)) {
    const asPhrase = meant.length > 1 || (!alone && term.word.length < DISTINCTIVE_FROM);
    const reading = corrected({
      ...literal,
      terms: terms.toSpliced(terms.indexOf(term), 1, ...meant),
      vocabulary,
      asPhrase,
    });
    yield* asPhrase ? [reading] : withCategoryWords(reading);
  }
}

function wordsOf({ vocabulary, categories }: Reading): Set<string> {
  return new Set([...vocabulary.map(({ word }) => word), ...categories.flatMap(({ words }) => words)]);
}

function isKnown({ word }: Term, words: Set<string>): boolean {
  return [word, ...otherNumbersOf(word)].some((form) => words.has(form));
}

function withCategoryWords(reading: Reading): Reading[] {
  return [reading, { ...reading, byCategoryWords: true }];
}

function corrected(reading: Reading): Reading {
  return { ...reading, substitute: { kind: "corrected", q: reading.terms.map(({ spelling }) => spelling).join(" ") } };
}

function vocabularyFor(sql: Queryable, terms: Term[]): Promise<Term[]> {
  const words = [...new Set(terms.map(({ word }) => word))];
  return spellingsOf(sql, [...words, ...words.flatMap(otherNumbersOf)]);
}

function plain(word: string): Term {
  return { spelling: word, word, accents: "" };
}
