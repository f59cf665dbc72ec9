import { randomUUID } from "node:crypto";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import type { IncomingMessage } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test } from "vitest";
import { type Audit, type AuditOptions, audit } from "@/learn/audit/audit";
import { readExpectations } from "@/learn/audit/expectations";
import { inspect } from "@/learn/inspect/inspect";
import { priceIn } from "@/learn/inspect/price";
import { type MockSite, startMockSite } from "@/packages/cache/tests/support/mock-site";
import { runCli } from "../support/launch";

type Reply = { status?: number; body?: string | Buffer; headers?: Record<string, string> };
type Route = Reply | ((request: IncomingMessage) => Reply);

const SHARED = "public, max-age=0, s-maxage=600";
const YEAR = "s-maxage=31536000";
const page = (body: string, policy = SHARED, more = {}): Reply => ({
  body,
  headers: { "content-type": "text/html", "cache-control": policy, ...more },
});
const links = (...paths: string[]) => page(paths.map((path) => `<a href="${path}">link</a>`).join(""));
const asset = (type: string, policy = "max-age=31536000", body = "") => page(body, policy, { "content-type": type });
const redirect = (location: string): Reply => ({ status: 307, headers: { location } });
const urlset = (paths: string[]) => `<urlset>${paths.map((path) => `<url><loc>${path}</loc></url>`).join("")}</urlset>`;

const siteOf = (routes: Record<string, Route>) =>
  startMockSite((request, response) => {
    const route = routes[String(request.url?.split("?")[0])] ?? routes["*"] ?? { status: 404 };
    const { status = 200, headers, body } = typeof route === "function" ? route(request) : route;
    response.writeHead(status, { "cache-control": "no-store", ...headers }).end(body);
  });
const run = (site: MockSite, options?: AuditOptions) => audit(`${site.url}/`, { rate: 1000, ...options });
const asked = (site: MockSite) => site.requests.map(({ url }) => url);
const codes = ({ findings }: Audit) => findings.map(({ url, code }) => `${new URL(url).pathname} ${code}`);
const inspected = async (route: Route, personal = {}, path = "/") =>
  (await inspect((await siteOf({ "*": route })).url + path, { personal })).findings.map((f) => `${f.level} ${f.code}`);

async function fileOf(text: string): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "cho-pho-audit-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  await writeFile(join(folder, "policies.json"), text);
  return join(folder, "policies.json");
}

describe("the crawl", () => {
  test("finds links, assets and sitemaps, each once, with GETs only", async () => {
    const site = await siteOf({
      "/robots.txt": { body: "Sitemap: /index.xml" },
      "/index.xml": { body: "<sitemapindex><sitemap><loc>/a.xml.gz</loc></sitemap></sitemapindex>" },
      "/a.xml.gz": { body: gzipSync(urlset(["/orphan?a=1&amp;b=2"])) },
      "/": page(`<base href="/in/"><link rel=stylesheet href=/a.css><a href="x#1"></a><a href="x#2"></a>
        <img srcset="/w,1.png 1x"><a href="/old"></a><a href="mailto:a@b"></a><a href="http://["></a>
        <a rel="nofollow" href="/buy"></a><form action="/post"></form><!-- <a href="/hidden"> -->`),
      "/a.css": asset("text/css", undefined, '@font-face { src: url("f.woff2") }'),
      "/old": redirect("/new"),
      "*": page(""),
    });
    expect((await run(site)).findings).toEqual([]);
    expect(asked(site).sort().join(" ")).toBe(
      "/ /a.css /a.xml.gz /f.woff2 /in/x /index.xml /new /old /orphan?a=1&b=2 /robots.txt /sitemap.xml /w,1.png",
    );
    expect(new Set(site.requests.map(({ method }) => method))).toEqual(new Set(["GET"]));
  });

  test("stays on its origin, whatever links, redirects and sitemaps say", async () => {
    const other = await siteOf({});
    const site = await siteOf({
      "/robots.txt": { body: `Sitemap: ${other.url}/map.xml\nSitemap: /moved.xml` },
      "/moved.xml": redirect(other.url),
      "/sitemap.xml": { body: urlset([`${other.url}/listed`]) },
      "/": links(other.url, other.url.replace("http:", ""), "/away", "/loop"),
      "/away": redirect(`${other.url}/target`),
      "/loop": redirect("/loop"),
    });
    const result = await run(site, { personal: { cookie: "a=1" } });
    expect(codes(result)).toEqual(["/away redirect"]);
    expect(result.skipped.otherOrigins).toBe(3);
    await expect(run(await siteOf({ "/": redirect(other.url) }))).rejects.toThrow(`answered 307, to ${other.url}`);
    await expect(run(await siteOf({ "*": redirect(other.url) }))).rejects.toThrow("robots.txt answered 307");
    expect(other.requests).toEqual([]);
  });

  test("obeys robots.txt, in redirects and probes too", async () => {
    const site = await siteOf({
      "/robots.txt": {
        body: "User-agent: *\nDisallow: /\n\nUser-agent: cho-pho-audit\nDisallow: /cart\nDisallow: /*?",
      },
      "/": links("/cart", "/basket"),
      "/basket": redirect("/cart/1"),
    });
    const result = await run(site, { personal: { cookie: "a=1" } });
    expect(asked(site)).toEqual(["/robots.txt", "/sitemap.xml", "/", "/basket"]);
    expect(result.skipped.robots).toBe(2);
    expect(codes(result)).toContain("/ header-not-sent");
  });

  test.each<[Record<string, Route>, RegExp, number]>([
    [{ "/robots.txt": { status: 503 } }, /robots.txt answered 503/, 1],
    [{ "/robots.txt": { body: "User-agent: *\nDisallow: /" } }, /robots.txt forbids/, 1],
    [{ "/": links("/a", "/b"), "/a": { status: 429 } }, /lower --rate/, 4],
    [{ "/": { status: 401 } }, /answered 401/, 3],
  ])("stops with its cause (%#)", async (routes, cause, requests) => {
    const site = await siteOf(routes);
    await expect(run(site)).rejects.toThrow(cause);
    expect(site.requests).toHaveLength(requests);
  });

  test.each([
    [20, ""],
    [1000, "User-agent: *\nCrawl-delay: 0.05"],
  ])("keeps to its count on an endless site, and to a rate of %i or %j", async (rate, body) => {
    const site = await siteOf({ "/robots.txt": { body }, "*": () => links(`/${randomUUID()}`, `/${randomUUID()}`) });
    const startedAt = performance.now();
    expect(await run(site, { rate, maxUrls: 5 })).toMatchObject({ urls: 5, requests: 7, skipped: { overLimit: 6 } });
    // A slow machine can only make this longer.
    expect(performance.now() - startedAt).toBeGreaterThan(6 * 45);
  });

  test("reads only the start of a huge page, and outlives a URL that fails", async () => {
    const site = await siteOf({
      "/": page(`<a href="/broken"></a>${" ".repeat(3_000_000)}<a href="/late"></a>`),
      "/broken": ({ socket }) => {
        socket.destroy();
        return {};
      },
    });
    expect(codes(await run(site))).toEqual(["/broken no-answer"]);
    expect(asked(site)).not.toContain("/late");
  });

  test("a large catalogue crowds nothing out, and groups go by pattern and policy", async () => {
    const site = await siteOf({
      "/sitemap.xml": { body: urlset(Array.from({ length: 5000 }, (_, id) => `/products/${id}`)) },
      "/": links("/about", "/blog/a", "/blog/b", "/blog/c", "/img/a.png", "/img/b.png", "/img/c.png"),
      "/products/2": page("", "private, no-store"),
      "*": page(""),
    });
    const { groups } = await run(site, { maxUrls: 12 });
    expect(groups.map(({ pattern, policy, urls }) => `${pattern} ${policy} ${urls.length}`)).toEqual([
      "/ shared 1",
      "/about shared 1",
      "/blog/:slug shared 3",
      "/img/*.png shared 3",
      "/products/:id shared 3",
      "/products/:id no-store 1",
    ]);
  });
});

describe("findings", () => {
  const tagged = { "surrogate-key": "a" };
  const stuck = "warning unpurgeable-html";
  test.each<[Reply, string[]]>([
    [page("Hi", YEAR), [stuck]],
    [page("$19.99", YEAR), ["danger price-in-html", stuck]],
    [page("$19.99", YEAR, tagged), []],
    [page("$19.99", "max-age=86400", tagged), ["danger price-in-html", stuck]],
    [page("$19.99", YEAR, { "x-served-by": "cache-1" }), [stuck, "warning price-in-html"]],
    [page("$19.99"), []],
    [page("Hi", SHARED, { "x-cache": "MISS" }), ["warning never-hits"]],
    [page("Hi", "no-store", { "x-cache": "MISS" }), []],
    [page("Hi", SHARED, { "x-cache": "HIT" }), []],
  ])("long lives, prices and hits (%#)", async (reply, expected) => expect(await inspected(reply)).toEqual(expected));

  test("prices are read as people and search engines see them", () => {
    const prices = ["<b>$<!-- -->5</b>", "120.000&nbsp;₫", "<i>9,90</i> <i>&euro;</i>", "USD 12", "45.000đ"];
    const stated = ['<script type="application/ld+json">{"price":"5"}</script>', '<meta itemprop=price content="5">'];
    const others = ['<script>push("$1")</script>', "<code>echo $1</code>", "12 đôi", "In 2027, 5 krakens"];
    expect([...prices, ...stated, ...others].filter(priceIn)).toEqual([...prices, ...stated]);
  });

  test("only a hashed asset should live long", async () => {
    const hashed = ["/_next/static/a.js", "/app.5d41402a.js", "/index-BxKqWzLm.js"];
    const plain = ["/app.js", "/photo-20270101.jpg", "/my-DateTime.js", "/jquery-3.7.1.js"];
    const site = await siteOf({
      "/": links(...hashed, ...plain, "/long.5d41402a.js"),
      "/long.5d41402a.js": asset("text/javascript"),
      "*": asset("text/javascript", "max-age=60"),
    });
    expect(codes(await run(site)).sort()).toEqual(hashed.map((path) => `${path} hashed-short-lived`).sort());
  });
});

describe("--header", () => {
  const cookie = { cookie: "name=Lan" };
  const name = ({ headers }: IncomingMessage) => headers.cookie?.slice(5) ?? "";
  let clock = 0;
  const noise = (request: IncomingMessage) => `${randomUUID()} ${Math.floor(clock++ / 2)} ${request.url}`;
  const leak = ["danger personal-shared"];

  test.each<[string, Route, string[]]>([
    ["a greeting", (request) => page(`Hello ${name(request)}`), leak],
    ["a greeting amid noise", (request) => page(`${noise(request)} Hello ${name(request)}`), leak],
    ["a page behind a sign-in", (request) => (name(request) ? page("Orders") : { status: 401 }), leak],
    ["Next.js's own hit", (request) => page(name(request), SHARED, { "x-nextjs-cache": "HIT" }), leak],
    ["noise alone", (request) => page(noise(request)), []],
    ["a greeting that turns private", (request) => page(name(request), name(request) ? "private" : SHARED), []],
    ["a greeting under Vary", (request) => page(name(request), SHARED, { vary: "Cookie" }), ["warning vary-cookie"]],
  ])("%s", async (_name, route, expected) => expect(await inspected(route, cookie)).toEqual(expected));

  test.each([{}, { vary: "Cookie" }])("the crawl follows a signed-in visitor's links, under %j", async (vary) => {
    const session = "0123456789abcdef";
    const gated = (reply: (who: string) => Reply): Route => {
      return (request) => (name(request) ? reply(name(request)) : redirect("/"));
    };
    const menu = ["/account", "/session?action=logout", "/cards/7/delete", `/feed?key=${session}`, "#top"];
    const site = await siteOf({
      "/": (request) =>
        page(
          String(links(...(name(request) ? menu : []), `/?from=${request.url?.split("=")[1] ?? ""}`).body),
          "private",
          vary,
        ),
      "/account": gated(() => page('<a href="/orders"></a>', "private")),
      "/orders": gated((who) => page(`The orders of ${who}`)),
    });
    const result = await run(site, { personal: { cookie: `name=${session}` } });
    expect(codes(result).sort()).toEqual([
      "/cards/7/delete header-not-sent",
      "/orders personal-shared",
      "/session header-not-sent",
    ]);
    expect(site.requests.filter((request) => name(request) && /logout|delete/.test(String(request.url)))).toEqual([]);
    expect(JSON.stringify(result)).not.toMatch(new RegExp(`${session}|[\\da-f-]{36}`));
  });

  test.each([
    [YEAR, /^Next\.js sets this Cache-Control itself.*await connection/],
    [SHARED, /^Keep it out of shared caches/],
  ])("the fix for a gated page under %s says whose header that is", async (policy, fix) => {
    const prerendered = page("Orders", policy, { "x-nextjs-cache": "HIT" });
    const site = await siteOf({ "*": (request) => (name(request) ? prerendered : redirect("/login")) });
    const [found] = (await inspect(site.url, { personal: cookie })).findings;
    expect(found).toMatchObject({ code: "personal-shared", fix: expect.stringMatching(fix) });
    expect(found?.fix).not.toContain("next.config.ts");
  });

  test("a cache that ignores the query and says nothing is filled by a stranger's request first", async () => {
    let copy: Reply | undefined;
    await inspected((request) => (copy ??= page(`Hello ${name(request)}`)), cookie);
    expect(copy?.body).toBe("Hello ");
  });

  test("the header goes to no URL that visitors use, to no sign-out, and past no cache that never hits", async () => {
    const site = await siteOf({
      "/": links("/api/a", "/api/b", "/api/c", "/api/me", "/logout", "/cold"),
      "/api/me": (request) => page(name(request)),
      "/cold": page("", "no-store", { "x-cache": "MISS", "x-nextjs-cache": "HIT" }),
      "*": page(""),
    });
    const result = await run(site, { personal: cookie });
    expect(codes(result)).toEqual(["/api/me personal-shared", "/logout header-not-sent", "/cold header-not-sent"]);
    const personal = site.requests.filter(name).map(({ url }) => url);
    expect(personal.filter((url) => !/^\/(api\/\w+)?\?cho-pho-probe=[\w-]{36}$/.test(String(url)))).toEqual([]);
    expect(JSON.stringify(result)).not.toMatch(/Lan|cho-pho-probe/);
  });
});

describe("expected policies", () => {
  test("each breach is a danger, and so is a pattern that checked nothing", async () => {
    const site = await siteOf({
      "/": links("/p/1", "/p/2", "/p/3", "/p/gone", "/a/b.js"),
      "/p/1": page("", SHARED, { "cache-tag": "a" }),
      "/p/2": page("", "s-maxage=601"),
      "/p/gone": { status: 404 },
      "/a/b.js": asset("text/javascript"),
      "/account": page("", "no-store"),
      "*": page(""),
    });
    const rules = {
      "/p/:id": { policy: "shared", maxSeconds: 600, tags: true },
      "/giỏ": "private",
      "/account": "private",
      "/a/*": "immutable",
      "/old/*": "shared",
      "/*": { policy: "shared", minSeconds: 601 },
    };
    const { findings } = await run(site, { expectations: await readExpectations(await fileOf(JSON.stringify(rules))) });
    expect(findings.map(({ level, url, message }) => `${level} ${url.slice(site.url.length)} ${message}`)).toEqual([
      expect.stringMatching(/^danger \/ .*at least/),
      "danger /gi%E1%BB%8F The file expects /giỏ to be private, but it is shared.",
      expect.stringMatching(/^danger \/a\/b.js .*to be immutable/),
      expect.stringMatching(/^danger \/p\/2 .*at most/),
      expect.stringMatching(/^danger \/p\/3 .*tags/),
      expect.stringMatching(/^danger \/old\/\* .*no page/),
    ]);
  });

  test.each([
    ["{", /policies.json: .*JSON/],
    ['{"/a":"pubic"}', /\/a: policy: .*"shared"/],
    ['{"a":"shared"}', /a: A pattern starts with \//],
    ['{"/a":{"policy":"shared","maxAge":1}}', /maxAge/],
  ])("%s is refused", async (text, cause) => expect(readExpectations(await fileOf(text))).rejects.toThrow(cause));
});

test("the commands exit 0, 1 and 2, show progress and fixes, and never print a header's value", async () => {
  const site = await siteOf({ "/": ({ headers }) => page(`Hello ${headers.cookie}`) });
  const header = ["--header", "Cookie: s3cret"];
  const [clean, json, single, breach, bad] = await Promise.all([
    runCli(["audit", site.url]),
    runCli(["audit", site.url, ...header, "--json"]),
    runCli(["inspect", site.url, ...header]),
    runCli(["audit", site.url, "--expect", await fileOf('{"/":"private"}')]),
    runCli(["audit", site.url, "--header", "s3cret", "--json"]),
  ]);
  expect([clean, json, single, breach, bad].map(({ code }) => code)).toEqual([0, 1, 1, 1, 2]);
  expect(clean.output).toMatch(/Crawling: 0 of 1 URLs.*1 × 200 +shared.*No dangers and no warnings/s);
  expect(JSON.parse(String(/^{.*/m.exec(json.output))).findings).toMatchObject([
    { url: `${site.url}/`, level: "danger", code: "personal-shared", fix: expect.stringContaining("no-store") },
  ]);
  expect(single.output).toMatch(/\[personal-shared]\n {2}Fix: /);
  expect(JSON.parse(bad.output).error).toContain("Name: value");
  expect(json.output + single.output + bad.output).not.toContain("s3cret");
});
