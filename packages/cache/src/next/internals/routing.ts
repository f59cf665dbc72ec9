// What decides Next.js's answer to a request for something cached, apart from the URL.
import type { IncomingHttpHeaders, IncomingMessage, RequestListener, Server } from "node:http";
import querystring from "node:querystring";
import { getContentType } from "next/dist/server/serve-static.js";
import { getBotType } from "next/dist/shared/lib/router/utils/is-bot.js";
import { readManifest } from "./config.ts";
import { REQUEST_META } from "./requests.ts";

export { getContentType };

/** Something in a request that a rule of `next.config` or a proxy's matcher looks at. */
export interface Condition {
  type: "header" | "cookie" | "host" | "query";
  key?: string;
}

interface Rule {
  regex: string;
  has?: Condition[];
  missing?: Condition[];
}

type Matcher = Omit<Rule, "regex"> & { regexp: string };

interface RoutesManifest {
  basePath: string;
  i18n?: { locales: string[] };
  redirects: Rule[];
  headers: Rule[];
  onMatchHeaders?: Rule[];
  rewrites: Rule[] | Record<string, Rule[]>;
}

/** The router's own headers. Each value of theirs gets an answer of its own. */
const ROUTER_HEADERS = new Set([
  ...["rsc", "next-url", "next-router-prefetch", "next-router-segment-prefetch", "next-router-state-tree"],
  ...["x-nextjs-data", "x-deployment-id", "purpose", "if-none-match"],
]);

/** Any other header of Next.js's, or one that asks for part of an answer, or announces a body. */
const SPECIAL_HEADER =
  /^(x-(next|now|middleware|matched|prerender|invocation|cho-pho)|next-|if-|range$|upgrade$|content-|transfer-)/;
const SPECIAL_COOKIE = /__prerender_bypass|__next_preview_data|next-instant/;

const LOCALE_DETECTION: Condition[] = [
  { type: "header", key: "accept-language" },
  { type: "cookie", key: "NEXT_LOCALE" },
];

const conditionsOf = ({ has = [], missing = [] }: Omit<Rule, "regex">): Condition[] => [...has, ...missing];
const compile = (rule: Rule) => ({ pattern: new RegExp(rule.regex, "i"), conditions: conditionsOf(rule) });

export class Routing {
  readonly basePath: string;
  /** Where the build's hashed files are served. */
  readonly staticPrefixes: string[];
  readonly #locales: string[];
  readonly #rewrites: ReturnType<typeof compile>[];
  readonly #rules: ReturnType<typeof compile>[];
  readonly #proxy: ReturnType<typeof compile>[];
  readonly #limitedBots: RegExp;

  constructor(distDir: string) {
    const { config } = readManifest(distDir, "required-server-files.json");
    const routes: RoutesManifest = readManifest(distDir, "routes-manifest.json");
    const proxy =
      readManifest(distDir, "server/middleware-manifest.json").middleware["/"] ??
      readManifest(distDir, "server/functions-config-manifest.json").functions["/_middleware"];
    const matchers: Matcher[] = proxy ? (proxy.matchers ?? [{ regexp: "" }]) : [];
    const assets = new URL(config.assetPrefix, "http://localhost").pathname.replace(/\/$/, "");
    this.basePath = routes.basePath;
    this.staticPrefixes = [routes.basePath, assets].map((prefix) => `${prefix}/_next/static/`);
    this.#locales = routes.i18n?.locales ?? [];
    this.#rewrites = Object.values(routes.rewrites).flat().map(compile);
    this.#rules = [
      ...[routes.redirects, routes.headers, routes.onMatchHeaders ?? []].flat().map(compile),
      ...this.#rewrites,
    ];
    this.#proxy = matchers.map((matcher) => compile({ ...matcher, regex: matcher.regexp }));
    this.#limitedBots = new RegExp(config.htmlLimitedBots || "$^", "i");
  }

  /** What the rules look at in a request for this path. Undefined if the proxy may run for it. */
  conditionsOf(path: string): Condition[] | undefined {
    const spellings = this.#spellingsOf(path);
    const matches = ({ pattern }: { pattern: RegExp }): boolean => spellings.some((each) => pattern.test(each));
    if (this.#proxy.some(matches)) return undefined;
    // After a rewrite, any rule may match.
    const rules = this.#rewrites.some(matches) ? this.#rules : this.#rules.filter(matches);
    const conditions = [...rules, ...this.#proxy].flatMap((rule) => rule.conditions);
    if (this.#locales.length === 0) return conditions;
    return [...conditions, { type: "host" }, ...(spellings.includes(`${this.basePath}/`) ? LOCALE_DETECTION : [])];
  }

  /** The part of an answer's key that every URL has. Undefined if the request is one that only Next.js may answer. */
  variantOf(headers: IncomingHttpHeaders): string | undefined {
    const { cookie, "user-agent": agent } = headers;
    if (cookie && SPECIAL_COOKIE.test(cookie)) return undefined;
    let variant = agent ? `${getBotType(agent)}${this.#limitedBots.test(agent)}` : "";
    for (const name in headers) {
      if (ROUTER_HEADERS.has(name)) variant += `\n${name}:${headers[name]}`;
      else if (SPECIAL_HEADER.test(name)) return undefined;
    }
    return headers["if-none-match"] ? `${variant}\n${headers["cache-control"]}` : variant;
  }

  /** Next.js tries a path with and without its escapes, its data prefix, its locale and its final slash. */
  #spellingsOf(path: string): string[] {
    const rest = path.startsWith(this.basePath) ? path.slice(this.basePath.length) : path;
    const page = rest.replace(/^\/_next\/data\/[^/]+(\/.*)\.json$/, "$1").replace(/^\/index$/, "/");
    const locale = this.#locales.find((each) => `${page}/`.toLowerCase().startsWith(`/${each.toLowerCase()}/`));
    const bare = page.slice(locale ? locale.length + 1 : 0).replace(/\/$/, "");
    const paths = ["", ...this.#locales.map((each) => `/${each}`)].map((prefix) => this.basePath + prefix + bare);
    return [path, ...paths, ...paths.map((each) => `${each}/`)].flatMap((each) => [each, querystring.unescape(each)]);
  }
}

/** The listener of `next start` or of a standalone server. A custom server may check a login first, and has none. */
export const listenerOf = (server: Server): RequestListener | undefined =>
  (server.listeners("request") as RequestListener[]).find((each) => String(each).includes("await handlersPromise"));

/** The result says whether Next.js has run the proxy for the request, whatever its matchers seemed to say. */
export function watchForProxy(request: IncomingMessage): () => boolean {
  let [isRunning, hasRun] = [false, false];
  const meta = {
    get middlewareInvoke() {
      return isRunning;
    },
    set middlewareInvoke(value) {
      isRunning = value;
      hasRun ||= value;
    },
  };
  Object.assign(request, { [REQUEST_META]: meta });
  return () => hasRun;
}
