import { Problem } from "@/lib/platform/http/problem";
import type { RequestContext } from "@/lib/platform/http/request-context";
import type { Locale } from "@/lib/platform/i18n/locale";
import { offeredLocale, type Shop } from "@/lib/platform/shop";
import { localeOfSection, matchRoute, normalQuery, pathTo } from "@/lib/routes";
import { escapeXml } from "@/lib/seo/xml";
import { type Exchange, send } from "./exchange";
import { DEV, type Rendered } from "./next";
import { anonymous, htmlHeaders, type Renderer, type Template } from "./renderer";

/** Where `app/` keeps the pages that explain a problem. They have no public address. */
export const PROBLEM_PATH = "/problem";

/** A template is rendered with these in place of the problem's detail and of the words in the search box. */
const MARKS = { detail: "__detail__", q: "__q__" };
/** The marks in the HTML. The language switch's link holds one too, and varies as a whole. */
const MARKED = new RegExp(`((?<=href=")[^"]*${MARKS.q}|${MARKS.q}|${MARKS.detail})`);
/**
 * Next.js's scripts, which a template leaves out. React's data repeats the marks, so hydration would put them back on
 * the page, and an error page needs no React.
 */
const NEXT_SCRIPTS =
  /<script(?: [^>]*\b(?:src|id)="[^>]*>|>(?=\(?self\.__next_f)).*?<\/script>|<link [^>]*as="script"[^>]*>/gs;

export function isAdminPath(path: string): boolean {
  return /^(\/api)?\/admin(\/|$)/.test(path);
}

export function serveProblemPage(exchange: Exchange, renderer: Renderer, problem: Problem): Promise<void> | void {
  const { last, recent } = exchange.services.shop;
  // A request that the stores have just failed must not wait for them again.
  const shop = problem.status >= 500 ? last() : recent();
  if (shop instanceof Promise) return shop.then((loaded) => serveInFrame(exchange, renderer, loaded, problem));
  return serveInFrame(exchange, renderer, shop, problem);
}

/** Fills in a page that was rendered once, so that a flood of errors costs no renders. */
function serveInFrame(exchange: Exchange, renderer: Renderer, shop: Shop, problem: Problem): Promise<void> | void {
  const locale = localeOf(exchange, shop);
  const admin = isAdminPath(exchange.path);
  // The admin's page shows its navigation to the admin, unless looking up the session could fail as the request did.
  const cookie = admin && problem.status < 500 ? exchange.request.headers.cookie : undefined;
  const frame = { locale, shop, route: null, param: "", clientAddress: null };
  // A problem's fields belong to one visitor's form or order, so its page cannot come from a shared template.
  if (DEV || cookie || Object.keys(problem.fields).length > 0) {
    const render = (): Promise<Rendered> =>
      renderProblem(exchange, renderer, { ...frame, url: urlOf(exchange, locale), problem }, { cookie });
    // A form's answer is never shed: it may say that an order was placed.
    const rendering =
      exchange.request.method === "POST" ? render() : renderer.queue.run("private", exchange.response, render);
    return rendering.then(({ headers, body }) =>
      send(exchange, problem.status, { ...problem.headers, ...headers }, body),
    );
  }

  const { templates } = renderer;
  const key = `${admin} ${locale} ${problem.status} ${shop.version}`;
  let template = templates.get(key);
  if (!template) {
    const url = `${pathTo("search", locale)}?q=${MARKS.q}`;
    template = makeTemplate(exchange, renderer, { ...frame, url, problem: new Problem(problem.status, MARKS.detail) });
    templates.set(key, template);
    template.then(
      (made) => templates.set(key, made),
      () => templates.delete(key),
    );
  }
  if (template instanceof Promise) return template.then((made) => fill(exchange, made, locale, problem));
  fill(exchange, template, locale, problem);
}

async function makeTemplate(exchange: Exchange, renderer: Renderer, context: RequestContext): Promise<Template> {
  const { headers, body } = await renderProblem(exchange, renderer, context, { leaveOut: NEXT_SCRIPTS });
  return { headers, parts: body.toString().split(MARKED).map(toPart) };
}

/** Splitting leaves the marks at the odd places. */
function toPart(text: string, index: number): Template["parts"][number] {
  if (index % 2 === 0) return Buffer.from(text);
  if (text === MARKS.detail) return "detail";
  return text === MARKS.q ? "q" : "twin";
}

function fill(exchange: Exchange, { headers, parts }: Template, locale: Locale, problem: Problem): void {
  const { match, query } = exchange;
  const texts = {
    detail: problem.message,
    q: (match?.name === "search" && new URLSearchParams(query).get("q")) || "",
    twin: urlOf(exchange, locale === "en" ? "vi" : "en"),
  };
  const body = Buffer.concat(
    parts.map((part) => (typeof part === "string" ? Buffer.from(escapeXml(texts[part])) : part)),
  );
  send(exchange, problem.status, Object.assign(problem.headers, headers), body);
}

async function renderProblem(
  exchange: Exchange,
  { app }: Renderer,
  context: RequestContext,
  { cookie, leaveOut }: { cookie?: string; leaveOut?: RegExp },
): Promise<Rendered> {
  exchange.services.metrics.totals.problemRenders++;
  const request = anonymous(exchange, isAdminPath(exchange.path) ? `${PROBLEM_PATH}/admin` : PROBLEM_PATH);
  if (cookie) request.headers.cookie = cookie;
  const page = await app.render(context, request);
  if (leaveOut) page.body = Buffer.from(page.body.toString().replace(leaveOut, ""));
  return { ...page, headers: htmlHeaders(exchange, context, page) };
}

/** A form's address has no language, but the page that it was on has. */
function localeOf({ match, path, request }: Exchange, shop: Shop): Locale {
  const { referer } = request.headers;
  const from = (): Locale | undefined => (referer ? matchRoute(URL.parse(referer)?.pathname ?? "")?.locale : undefined);
  return offeredLocale(shop, match?.locale ?? localeOfSection(path) ?? from() ?? "en");
}

/** The public page that failed, in a language, or else the home page. The header's language switch leads there. */
function urlOf({ match, query }: Exchange, locale: Locale): string {
  if (match?.route.policy !== "page") return pathTo("home", locale);
  return pathTo(match.name, locale, match.param) + normalQuery(match.route, query);
}
