import { isPublic } from "@cho-pho/cache/policy";
import fc from "fast-check";
import { expect, test } from "vitest";
import { splitUrl } from "@/lib/platform/http/split-url";
import { LOCALES } from "@/lib/platform/i18n/locale";
import { matchRoute, normalQuery, pathTo, ROUTES, type RouteName } from "@/lib/routes";
import { useEdge } from "./setup";

const embedded = useEdge("embedded");
const varnish = useEdge("varnish");

const path = fc
  .tuple(
    fc.oneof(
      fc.constantFrom(...(Object.keys(ROUTES) as RouteName[])),
      fc.constantFrom<RouteName>("search", "category"),
    ),
    fc.constantFrom(...LOCALES),
    fc.constantFrom("1", "a.b", "a&q=1", "%C4%91", "a/b"),
  )
  .filter(([name]) => name !== "metrics")
  .map((parts) => pathTo(...parts));
const name = fc.constantFrom("q", "page", "sort", "sale", "band", "stock", "utm_source", "qq", "xq", "Q", "_rsc", "");

function urls(value: fc.Arbitrary<string>) {
  const parameter = fc.tuple(name, fc.option(value)).map(([key, text]) => (text === null ? key : `${key}=${text}`));
  return fc.tuple(path, fc.array(parameter, { maxLength: 8 })).map(([start, query]) => `${start}?${query.join("&")}`);
}

/** The scripted origin's page is the URL that it was asked for, so an edge's answer shows that edge's key. */
async function keysOf(url: string): Promise<string[]> {
  return (await Promise.all([embedded.edge.ask(url), varnish.edge.ask(url)])).map(({ text }) => text);
}

function normal(url: string): string {
  const [start, query] = splitUrl(url);
  const route = matchRoute(start)?.route;
  return route && isPublic(route.policy) ? start + normalQuery(route, query) : url;
}

test("both edges have the same key for any URL that a browser's form would send", async () => {
  const typed = fc.string({ unit: fc.constantFrom(..."ađ1 &=?+%/#\\"), maxLength: 4 });
  const sent = typed.map((text) => String(new URLSearchParams({ v: text })).slice(2));
  const property = fc.asyncProperty(urls(sent), async (url) => {
    expect(await keysOf(url)).toEqual([normal(url), normal(url)]);
  });
  await fc.assert(property, { seed: 7, numRuns: 400 });
});

test("however a value is spelled, Varnish's key means the same as the embedded edge's", async () => {
  const spelled = fc.string({
    unit: fc.constantFrom("a", "%61", "%20", "+", "%", "=", "?", "%26", "\\1", "%ff"),
    maxLength: 4,
  });
  const property = fc.asyncProperty(urls(spelled), async (url) => {
    expect((await keysOf(url)).map(normal)).toEqual([normal(url), normal(url)]);
  });
  await fc.assert(property, { seed: 7, numRuns: 400 });
});
