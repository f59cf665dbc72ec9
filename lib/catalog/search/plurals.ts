/** English endings, each as the singular and the plural have it. A wrong guess is harmless, as no product has it. */
const ENDINGS: [singular: string, plural: string][] = [
  ["", "s"],
  ["y", "ies"],
  ["f", "ves"],
  ["fe", "ves"],
  ...["s", "x", "z", "ch", "sh", "to", "go"].map((end): [string, string] => [end, `${end}es`]),
];

const SWAPS = ENDINGS.flatMap(([singular, plural]): [from: string, to: string][] => [
  [plural, singular],
  [singular, plural],
]);

/** What a folded word would be in the singular, if it is plural, and in the plural, if it is singular. */
export function otherNumbersOf(word: string): string[] {
  if (!/^[a-z]{3,}$/.test(word)) return [];
  return SWAPS.filter(([from]) => word.endsWith(from))
    .map(([from, to]) => word.slice(0, word.length - from.length) + to)
    .filter((form) => form.length >= 3);
}
