import { type CacheControl, parseCacheControl } from "@/lib/platform/http/cache-control";
import { type Fields, parseNames, parseTargeted } from "./directives";
import { duration } from "./explain";
import { type Code, fixFor } from "./fixes";
import { lenientRule, type Rule, type Storage, storageOf } from "./storage";

export interface Finding {
  level: "danger" | "warning";
  code: Code;
  message: string;
  fix: string;
}

/** `fields` are the headers of the response at fault, where they bear on the fix. */
export function finding(level: Finding["level"], code: Code, message: string, fields?: Fields): Finding {
  return { level, code, message, fix: fixFor(code, fields) };
}

interface Evidence {
  url: URL;
  status: number;
  fields: Fields;
  storage: Storage;
}

interface Facts extends Evidence {
  general: CacheControl;
  /** The rules of the shared caches that may store the response. */
  sharing: Rule[];
}

/** Each returns its message if it finds the fault. */
type Checks = Partial<Record<Code, (facts: Facts) => string | false | null | undefined>>;

/** Seconds from which HTML counts as long-lived. */
const LONG_LIVED = 3600;
/** Seconds under which a file that never changes is asked for too often. */
const SHORT_LIVED = 7 * 86_400;

const TAG_HEADERS = ["surrogate-key", "cache-tag", "cache-tags", "xkey", "edge-cache-tag", "x-cache-tags"];
/** These give away a CDN that may take the tags off a response before a visitor sees it. */
const TAG_HIDERS = ["cf-cache-status", "x-served-by", "x-vercel-cache", "x-nf-request-id", "akamai-cache-status"];

/** Stricter than VERSIONED, because calling a file unchanging when it is not would be bad advice. */
const HASHED = [
  /\/_next\/static\//,
  /[/._-](?=\d*[a-f])(?=[a-f]*\d)[\da-f]{8,}(?:\.\w+)+$/,
  /[.-](?=[\w-]{0,7}[a-z])(?=[\w-]{1,7}[A-Z][\w-]*[A-Z\d]|[\w-]{0,6}\d[a-zA-Z])[\w-]{8}\.(?:m?js|css)$/,
];

/** Seconds for which caching a 404 shields the origin and does no harm. */
const HARMLESS_404 = 10;

/** What makes a URL name one version of a file. */
const VERSIONED = [
  // Letters and digits mixed as in no word, or more digits than a year or a size has.
  /\d[a-z]+\d+[a-z]|[a-z]\d+[a-z]+\d|\b[\da-f]{8}|\d{6}/i,
  // Vite's eight characters, which may hold no digit.
  /-(?=.{1,7}[A-Z])[\w-]{8}\.\w+$/,
  /\d\.\d+\.\d|[?&](?:v|ver|version|hash)=.|^\/_next\/static\//,
];

export function usableFor({ fresh, staleWhileRevalidate }: Rule): number {
  return (fresh ?? 0) + staleWhileRevalidate;
}

export const isHtml = (fields: Fields): boolean => /^text\/html/i.test(fields["content-type"] ?? "");
export const hasTags = (fields: Fields): boolean => TAG_HEADERS.some((name) => fields[name]);

/** The rules of the shared caches that may store a response. Real ones serve stale where RFC 9111 forbids it. */
export function sharingOf({ status, fields }: Pick<Evidence, "status" | "fields">): Rule[] {
  const { browser: _browser, shared, ...others } = storageOf(status, fields);
  const lenient = shared.stores ? lenientRule(status, fields) : shared;
  return [lenient, ...Object.values(others)].filter(({ stores }) => stores);
}

/** Why a change to a page would stay unseen for long. It is not `certain` behind a CDN that may hide the page's tags. */
export function beyondPurge(answer: Pick<Evidence, "status" | "fields">): { why: string; certain: boolean } | null {
  const { status, fields } = answer;
  if (status !== 200 || !isHtml(fields)) return null;
  const inBrowsers = storageOf(status, fields).browser.fresh ?? 0;
  if (inBrowsers >= LONG_LIVED)
    return { why: `Browsers may keep this HTML for ${duration(inBrowsers)}, where no purge reaches.`, certain: true };
  const shared = Math.max(0, ...sharingOf(answer).map(usableFor));
  if (shared < LONG_LIVED || hasTags(fields)) return null;
  const certain = !TAG_HIDERS.some((name) => fields[name]);
  const doubt = certain ? "" : " This CDN may be hiding them, so inspect the origin too.";
  return {
    why: `Shared caches may serve this HTML for ${duration(shared)}, with no tags to purge it by.${doubt}`,
    certain,
  };
}

const DANGERS: Checks = {
  "public-cookie": ({ fields, general, sharing }) => {
    const withheld = parseNames(`${general.privateFields},${general.noCacheFields}`).includes("set-cookie");
    const offered = sharing.some((rule) => general.public || usableFor(rule) > 0);
    return (
      fields["set-cookie"] !== undefined &&
      offered &&
      !withheld &&
      "It sets a cookie, and shared caches may store it. Strangers could be given the same cookie."
    );
  },
  "cacheable-error": ({ status, general, storage, sharing }) => {
    if (status < 400) return false;
    if (general.public && sharing.some(({ fresh }) => fresh === null))
      return `This ${status} is public, and caches may guess for how long.`;
    const longest = Math.max(...[storage.browser, ...sharing].map(usableFor));
    const allowed = (status === 404 || status === 410) && !general.immutable ? HARMLESS_404 : 0;
    return longest > allowed && `Caches may go on serving this ${status} for ${duration(longest)}.`;
  },
  "rsc-payload": ({ url, fields }) =>
    /^text\/x-component/i.test(fields["content-type"] ?? "") &&
    !url.searchParams.has("_rsc") &&
    !url.pathname.endsWith(".rsc") &&
    "A plain request got a React Server Components payload. Visitors see it as text in place of the page.",
};

const WARNINGS: Checks = {
  "vary-cookie": ({ fields, sharing }) =>
    sharing.length > 0 &&
    parseNames(fields.vary).includes("cookie") &&
    "Vary: Cookie gives every visitor with a cookie a copy of their own, so a shared cache seldom hits.",
  "immutable-unhashed": ({ url, general }) =>
    general.immutable &&
    !VERSIONED.some((pattern) => pattern.test(url.pathname + url.search)) &&
    "It is immutable, but its name seems to hold no hash. Browsers will not notice when it changes.",
  "s-maxage-defeats-swr": ({ status, fields, general, storage }) =>
    general.sharedMaxAge !== null &&
    storage.shared.stores &&
    lenientRule(status, fields).staleWhileRevalidate > 0 &&
    !storage.cdn?.staleWhileRevalidate &&
    "Strict caches serve nothing stale under s-maxage (RFC 9111 §5.2.2.10). Put stale-while-revalidate in CDN-Cache-Control too.",
  "private-overridden": ({ general, sharing }) =>
    ((general.private && !general.privateFields) || general.noStore) &&
    sharing.some((rule) => usableFor(rule) > 0) &&
    "Cache-Control keeps it out of shared caches, but a header for CDNs lets them store it all the same.",
  "no-lifetime": ({ sharing }) =>
    sharing.some(({ fresh }) => fresh === null) && "Nothing gives it a lifetime, so each cache may guess its own.",
  "unreadable-cdn-cache-control": ({ fields }) =>
    Boolean(fields["cdn-cache-control"]) &&
    !parseTargeted(fields["cdn-cache-control"]) &&
    "CDN-Cache-Control is not a valid structured field, so strict CDNs ignore it.",
  "unpurgeable-html": (facts) => beyondPurge(facts)?.why,
  "hashed-short-lived": ({ url, status, fields, storage: { browser } }) =>
    status === 200 &&
    !isHtml(fields) &&
    !/json/i.test(fields["content-type"] ?? "") &&
    HASHED.some((pattern) => pattern.test(url.pathname)) &&
    (browser.fresh ?? 0) < SHORT_LIVED &&
    `Its name holds a hash, so it never changes, yet browsers are promised only ${duration(browser.fresh ?? 0)}.`,
  redirect: ({ status, fields }) =>
    status >= 300 && status < 400 && fields.location && `It redirects to ${fields.location}, which was not inspected.`,
};

/** Dangers first. */
export function findingsOf(evidence: Evidence): Finding[] {
  const general = parseCacheControl(evidence.fields["cache-control"]);
  const facts = { ...evidence, general, sharing: sharingOf(evidence) };
  const run = (level: Finding["level"], checks: Checks): Finding[] =>
    Object.entries(checks).flatMap(([code, check]) => {
      const message = check(facts);
      return message ? [finding(level, code as Code, message, evidence.fields)] : [];
    });
  return [...run("danger", DANGERS), ...run("warning", WARNINGS)];
}
