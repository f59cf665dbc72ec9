import { type CacheControl, listDirectives, parseCacheControl } from "@/lib/platform/http/cache-control";
import { type Outcome, STATUS_HEADERS } from "./cache-status";
import { type Fields, parseDate, parseNames, parseSeconds, parseTargeted } from "./directives";
import type { Rule, Storage } from "./storage";

/** One directive or header, in plain words. */
export interface Note {
  header: string;
  text: string;
  meaning: string;
}

const UNITS = { year: 31_536_000, day: 86_400, hour: 3600, minute: 60 };

export function duration(seconds: number): string {
  for (const [unit, length] of Object.entries(UNITS)) {
    const count = Number((seconds / length).toFixed(1));
    if (seconds >= Math.max(length, 120)) return `${count} ${unit}${count === 1 ? "" : "s"}`;
  }
  return `${seconds} s`;
}

const AUDIENCES: Record<keyof Storage, string> = {
  browser: "Browsers",
  shared: "Shared caches",
  cdn: "CDNs",
  surrogate: "Fastly",
  varnish: "Varnish",
};

function explainRule({ stores, fresh, staleWhileRevalidate, staleIfError }: Rule): string {
  if (!stores) return "may not store it";
  if (fresh === 0 && staleWhileRevalidate + staleIfError === 0) return "may store it, but must ask before each use";
  return [
    fresh === null ? "may store it, and guess for how long" : `may store it: fresh for ${duration(fresh)}`,
    staleWhileRevalidate > 0 && `then stale for ${duration(staleWhileRevalidate)} while asking again`,
    staleIfError > 0 && `or for ${duration(staleIfError)} if the origin fails`,
  ]
    .filter(Boolean)
    .join(", ");
}

/** Each kind of cache, and what it may do. */
export function explainStorage(storage: Storage): [who: string, what: string][] {
  return Object.entries(storage).map(([who, rule]) => [AUDIENCES[who as keyof Storage], explainRule(rule)]);
}

const OUTCOMES: Record<Outcome, string> = {
  hit: "answered from its own copy",
  stale: "answered from an expired copy",
  revalidated: "asked whether its copy was still right, and it was",
  miss: "had no copy to use, and fetched one",
  bypass: "passed the request on without looking for a copy",
  unknown: "did not say what it did",
};

/** One directive's meaning in its header, where another directive may narrow it or cancel it. */
function explainDirective(text: string, header: CacheControl, who: string): string {
  const own = parseCacheControl(text);
  const lifetime = own.maxAge ?? own.sharedMaxAge ?? own.staleWhileRevalidate ?? own.staleIfError;
  const time = duration(lifetime ?? 0);
  if (own.noStore) return `${who} may not store it.`;
  if (own.private && header.noStore)
    return "It is meant for one visitor. With no-store, even their browser may not keep it.";
  if (header.noStore && (lifetime !== null || own.public || own.noCache)) return "It has no effect beside no-store.";
  if (own.privateFields) return `Shared caches must leave out ${own.privateFields.join(", ")}.`;
  if (own.private) return "Only the visitor's own browser may store it.";
  if (header.private && !header.privateFields && (own.public || own.sharedMaxAge !== null))
    return "It has no effect beside private.";
  if (own.noCacheFields) return `${who} may not reuse ${own.noCacheFields.join(", ")} unasked.`;
  if (own.noCache) return `${who} must ask before each use of a copy.`;
  if (header.noCache && !header.noCacheFields && lifetime !== null) return "It has no effect beside no-cache.";

  const sharedDiffer = header.sharedMaxAge !== null;
  if (own.maxAge === 0) return `${sharedDiffer ? "Browsers" : who} must treat it as stale at once.`;
  if (own.maxAge !== null) return `${sharedDiffer ? "Browsers" : who} may use it unasked for ${time}.`;
  if (own.sharedMaxAge !== null) return `Shared caches may use it unasked for ${time}, whatever max-age says.`;
  if (lifetime !== null) {
    if (header.mustRevalidate) return "It has no effect beside must-revalidate.";
    const when = own.staleIfError === null ? ", while the cache asks again" : " if the origin fails";
    const but = sharedDiffer ? " A strict shared cache will not, because s-maxage forbids it stale answers." : "";
    return `Once stale, it may still be served for ${time}${when}.${but}`;
  }
  const flag = Object.entries(FLAGS).find(([name]) => own[name as keyof typeof FLAGS]);
  return flag?.[1] ?? "Not a standard directive with a valid value. A cache that cannot read it ignores it.";
}

const FLAGS = {
  public: "Any cache may store it, and give it to everyone.",
  mustRevalidate: "Once stale, it may not be served until the origin confirms it.",
  proxyRevalidate: "Once stale, shared caches may not serve it until the origin confirms it.",
  mustUnderstand: "Only a cache that knows this status code's rules may store it.",
  noTransform: "Nothing on the way may recompress or rewrite it.",
  immutable: "It never changes, so a browser need not ask about it even on a reload.",
} satisfies Partial<Record<keyof CacheControl, string>>;

function explainVary(value: string): string {
  const names = parseNames(value);
  if (names.includes("*")) return "No stored copy ever matches another request.";
  return `A cache keeps a separate copy for each value of ${names.join(" and ")}.`;
}

function explainAge(value: string): string {
  const age = parseSeconds(value);
  return age === null
    ? "Not a number of seconds."
    : `The origin made or last confirmed this copy ${duration(age)} ago.`;
}

const PLAIN_HEADERS: Record<string, (value: string) => string> = {
  expires: (value) =>
    parseDate(value) === null ? "Not a date, so it has expired already." : "Fresh until then, unless max-age is given.",
  age: explainAge,
  etag: () => "Names this version. Send it back in If-None-Match to get a 304 with no body.",
  "last-modified": () => "Send it back in If-Modified-Since to get a 304 with no body.",
  vary: explainVary,
  "surrogate-key": () => "The tags by which an edge can purge it.",
  "set-cookie": () => "Meant for one visitor, so no shared cache should keep it.",
  location: () => "Where the redirect leads.",
};

/** Everything in a response's head that bears on caching. */
export function explain(fields: Fields): Note[] {
  const lists = [
    ["cache-control", parseCacheControl, "Caches"],
    ["cdn-cache-control", parseTargeted, "CDNs"],
    ["surrogate-control", parseCacheControl, "Caches that read this header, such as Fastly,"],
  ] as const;
  const listed = lists.flatMap(([header, parse, who]) => {
    const parsed = parse(fields[header]);
    if (!parsed) return [];
    const directives = [...new Set(listDirectives(fields[header]))];
    return directives.map((text) => ({ header, text, meaning: explainDirective(text, parsed, who) }));
  });
  const note = (header: string, mean: (value: string) => string): Note[] => {
    const text = fields[header];
    return text === undefined ? [] : [{ header, text, meaning: mean(text) }];
  };
  const statuses = Object.entries(STATUS_HEADERS).flatMap(([header, read]) =>
    note(header, (value) => {
      const sentences = read(value).map(({ cache, outcome }) => `The cache "${cache}" ${OUTCOMES[outcome]}.`);
      return sentences.join(" ") || "This cannot be read.";
    }),
  );
  return [...listed, ...statuses, ...Object.entries(PLAIN_HEADERS).flatMap(([name, mean]) => note(name, mean))];
}
