/** English endings, each as the singular and the plural have it. A wrong guess is harmless, as no product has it. */
const ENDINGS: [singular: string, plural: string][] = [
  ["", "s"],
  ["y", "ies"],
  ["f", "ves"],
  ["fe", "ves"],
  ...["s", "x", "z", "ch", "sh", "to", "go"].map((end): [string, string] => [end, `${end}es`]),
];

/** What a folded word would be in the singular, if it is plural, and in the plural, if it is singular. */
export function otherNumbersOf(word: string): string[] {
  const swap = (from: string, to: string): string[] =>
    word.endsWith(from) ? [word.slice(0, word.length - from.length) + to] : [];
  return ENDINGS.flatMap(([singular, plural]) => [...swap(plural, singular), ...swap(singular, plural)]).filter(
    (form) => /^[a-z]{3,}$/.test(form) && word.length >= 3,
  );
}
