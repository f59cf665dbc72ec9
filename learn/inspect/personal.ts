import { randomUUID } from "node:crypto";
import { type Fields, parseNames } from "./directives";
import { type Finding, finding, sharingOf, usableFor } from "./findings";
import { comesToHit, isFromCopy, withQuery } from "./hits";
import { type Answer, causeOf, type Get } from "./probe";
import { type Report, reportOn } from "./report";

/** An answer at a URL that nobody else knows. The report never names one, as a personal page may be stored there. */
export interface Sample extends Answer {
  url: string;
  secret: string;
}

const UNPROVEN = "the cache did not show that it keeps the probe's URL apart from the visitors'";
/** A link that a signed-in visitor sees may act on a plain GET. */
const ACTS = /(?:log|sign)[-_]?(?:out|off)|[/=](?:delete|destroy|remove|cancel|revoke|unsubscribe)(?:[/?&.]|$)/i;

/**
 * Finds a response that shared caches may store, and that changes with the given headers.
 *
 * The headers go only to URLs with a random parameter. A cache that leaves the parameter out of its key would store
 * the answer for all visitors, so a cache has to show, on requests without the headers, that it tells such URLs apart.
 * `onPersonal` is given the answer to the headers, even where Vary leaves nothing to find.
 */
export async function personalFindings(
  report: Report,
  personal: Fields,
  get: Get,
  onPersonal?: (answer: Sample) => void,
): Promise<Finding[]> {
  const suspects = unvaried(Object.keys(personal), report.headers);
  const names = suspects.length === 0 && onPersonal ? Object.keys(personal) : suspects;
  if (names.length === 0) return [];
  const notSent = (why: string): Finding[] =>
    suspects.length > 0
      ? [finding("warning", "header-not-sent", `It was not checked with ${names.join(" and ")}: ${why}.`)]
      : [];
  const { pathname, search } = new URL(report.url);
  if (ACTS.test(pathname + search)) return notSent("that could end the session or change something");

  let isDirect: boolean | undefined;
  async function sample(headers?: Fields): Promise<Sample> {
    const secret = randomUUID();
    const url = withQuery(report.url, `cho-pho-probe=${secret}`);
    const answer = await get(url, headers);
    isDirect ??= await reachesLibrary(url, answer, get);
    const fields = isDirect ? { ...answer.fields, "cache-status": undefined, age: undefined } : answer.fields;
    return { ...answer, fields, url, secret };
  }
  // no-store asks a cache not to keep the answer (RFC 9111 §5.2.1.5). Few obey it, so nothing rests on it.
  const sent = { "cache-control": "no-store", ...Object.fromEntries(names.map((name) => [name, personal[name]])) };

  try {
    const first = await sample();
    const cached = showsCache(first);
    if (cached && (wasStored(first) || !(await comesToHit(first.url, reportOn(first.url, first), get))))
      return notSent(UNPROVEN);
    const second = await sample();
    if (wasStored(second) || (!cached && showsCache(second))) return notSent(UNPROVEN);

    const own = await sample(sent);
    onPersonal?.(own);
    if (textOf(own) === textOf(second) || unvaried(suspects, own.fields).length === 0) return [];
    const mayBeShared = sharingOf(own).some((rule) => rule.fresh === null || usableFor(rule) > 0);
    // A cache may store what it then tells browsers not to, so see whether a stranger is given this very copy.
    if (!mayBeShared && !(cached && textOf({ ...own, ...(await get(own.url)) }) === textOf(own))) return [];
    if (!differ([first, second, own, await sample(), await sample(sent)])) return [];
    const message = `It changes with ${names.join(" or ")}, yet shared caches may give one visitor's copy to all.`;
    return [finding("danger", "personal-shared", message, own.fields)];
  } catch (error) {
    return notSent(causeOf(error));
  }
}

/** Caches keep a copy for each value of a header that Vary names. */
function unvaried(names: string[], { vary }: Fields): string[] {
  return names.filter((name) => !parseNames(vary).includes(name.toLowerCase()));
}

/**
 * Whether `Age` and `Cache-Status` are those of `withCache`, which stands in for Next.js's own cache. It says so when it
 * replays an answer, where a cache in front of it would repeat its first words.
 */
async function reachesLibrary(url: string, { fields }: Answer, get: Get): Promise<boolean> {
  const status = fields["cache-status"];
  return status === "cho-pho; hit" && (await get(url)).fields["cache-status"] === `${status}; detail=ahead`;
}

/** Next.js's own cache does not count. It ignores the query, but what it stores cannot read a request's headers. */
function withoutNextJs(sample: Sample): Report {
  return reportOn(sample.url, { ...sample, fields: { ...sample.fields, "x-nextjs-cache": undefined } });
}

function showsCache(sample: Sample): boolean {
  const { caches, age } = withoutNextJs(sample);
  return caches.length > 0 || age !== null || sample.fields.via !== undefined;
}

/** Whether any cache on the way had a copy for a URL that it had never seen. */
function wasStored(sample: Sample): boolean {
  const { caches, age } = withoutNextJs(sample);
  return caches.some(({ outcome }) => isFromCopy(outcome)) || Boolean(age);
}

function textOf({ status, fields, body, secret }: Sample, bytes?: number): string {
  const text = [status, fields.location, fields["set-cookie"] && "cookie", body.toString("latin1", 0, bytes)];
  return text.join(" ").replaceAll(secret, "");
}

/**
 * Whether the third and fifth samples, which had the headers, stand apart from the others. A clock, a nonce or a
 * shuffled list changes a page too, so they must have more in common than two samples have by chance.
 */
function differ(samples: Sample[]): boolean {
  const lengths = samples.map(({ complete, body }) => (complete ? Number.POSITIVE_INFINITY : body.length));
  const bytes = Math.min(...lengths, 2 ** 30);
  // Each occurrence of a word is mapped to the numbers of the samples that have it, as in "24".
  const holders = new Map<string, string>();
  samples.forEach((sample, index) => {
    const seen = new Map<string, number>();
    for (const word of textOf(sample, bytes).split(/[\s<>"',]+/)) {
      seen.set(word, (seen.get(word) ?? 0) + 1);
      const key = `${seen.get(word)} ${word}`;
      holders.set(key, `${holders.get(key) ?? ""}${index}`);
    }
  });
  const heldBy = (...sets: string[]): number => [...holders.values()].filter((set) => sets.includes(set)).length;
  // A value that only moves forward, such as the time, is shared only by consecutive samples. None of these sets of
  // samples is consecutive.
  return heldBy("24", "013") > heldBy("02", "134", "14", "023", "03", "124");
}
