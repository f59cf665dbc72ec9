/** With the space, so that two words run together are a typo too. */
const KEYS = [..."abcdefghijklmnopqrstuvwxyz "];
/** Shorter words are one slip away from too much, and longer ones have too many slips to try. */
const CORRECTED_LENGTHS = { min: 2, max: 30 };
/** A shorter word on its own is too often another real word: "dog" is not "do", and "bread" is not "bead". */
const ANY_SLIP_FROM = 5;
/** A word this long is near so few others that even its first letter may be wrong. */
export const DISTINCTIVE_FROM = 7;

/** What a folded word may be a slip for, the likeliest first. `alone` says that no other word can confirm a guess. */
export function typoCorrections(word: string, alone: boolean): string[] {
  if (word.length < CORRECTED_LENGTHS.min || word.length > CORRECTED_LENGTHS.max || !/^[a-z]+$/.test(word)) return [];
  const atEachLetter = (edit: (letter: string, after: string) => string[]): string[] =>
    [...word].flatMap((letter, at) => edit(letter, word.slice(at + 1)).map((rest) => word.slice(0, at) + rest));
  const swapped = atEachLetter((letter, after) => [after.charAt(0) + letter + after.slice(1)]);
  const doubled = atEachLetter((letter, after) => [after.startsWith(letter) ? after : letter + letter + after]);
  const missed = atEachLetter((letter, after) => KEYS.flatMap((key) => [letter + key + after, key + letter + after]));
  const added = atEachLetter((_, after) => [after]);
  const mistyped = atEachLetter((_, after) => KEYS.map((key) => key + after));
  const isLongEnough = (slip: string): boolean => !alone || Math.min(word.length, slip.length) >= ANY_SLIP_FROM;
  const bolder = [...missed, ...added, ...mistyped].filter(
    (slip) => word.length >= DISTINCTIVE_FROM || (slip[0] === word[0] && isLongEnough(slip)),
  );
  return [...new Set([...swapped, ...doubled, ...bolder])].filter(
    (slip) => slip !== word && slip === slip.trim() && (!alone || slip.length > 2),
  );
}
