import { matchesEtag } from "@cho-pho/cache/http";
import { policyHeaders } from "@cho-pho/cache/policy";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { clientAddressReader } from "@/lib/platform/http/client-address";
import { toProblem } from "@/lib/platform/http/failure";
import { parseId } from "@/lib/platform/http/parse";
import { contentSecurityPolicy, isCrossSite } from "@/lib/platform/http/security";
import { formatMoney, MAX_PRICE } from "@/lib/pricing/money";
import { localeOfSection, matchRoute, normalQuery, pathTo, ROUTES } from "@/lib/routes";

const seeded = { seed: 2027, numRuns: 500 };
const ok = { method: "GET", status: 200, ttl: 60, swr: 30 };

describe("policies", () => {
  test.each([
    ["page", "public, max-age=0, s-maxage=60, stale-while-revalidate=30"],
    ["immutable", "public, max-age=31536000, immutable"],
    ["live", "no-store"],
    ["private", "private, no-store"],
  ])("%s", (policy, header) => expect(policyHeaders(policy, ok)["Cache-Control"]).toBe(header));

  test.each([
    { status: 500 },
    { status: 404 },
    { status: 307 },
    { status: 206 },
    { method: "POST" },
    { setsCookie: true },
  ])("%o is never public", (change) => {
    for (const policy of ["page", "immutable", "short"]) {
      expect(policyHeaders(policy, { ...ok, ...change })).toEqual({ "Cache-Control": "private, no-store" });
    }
  });

  test("no lifetime of a page reaches past the moment it stops being true", () => {
    const property = fc.property(fc.nat(200), (validFor) => {
      const headers = policyHeaders("page", { ...ok, validFor });
      const [ttl, swr, onError] = headers["CDN-Cache-Control"].match(/\d+/g).map(Number);
      expect(ttl).toBe(Math.min(60, validFor));
      expect(ttl + Math.max(swr, onError)).toBeLessThanOrEqual(validFor);
      expect(headers["Cache-Control"]).toContain(`s-maxage=${ttl}, stale-while-revalidate=${swr}`);
    });
    fc.assert(property, seeded);
  });
});

describe("routes", () => {
  test("every path leads back to its route and language", () => {
    for (const [name, route] of Object.entries(ROUTES)) {
      for (const locale of route.vi ? ["en", "vi"] : ["en"]) {
        expect(matchRoute(pathTo(name, locale, "x"))).toMatchObject({ name, locale });
      }
    }
  });

  test("an unknown path takes the language of its section", () => {
    const paths = ["/san-pham/1/x", "/vi/x", "/products/1/x", "/api/gia/1/x", "/nothing"];
    expect(paths.map(localeOfSection)).toEqual(["vi", "vi", "en", undefined, undefined]);
  });

  test("a query keeps only what the page uses, in one order", () => {
    expect(normalQuery(ROUTES.category, "utm_source=x&page=2&sort=name&page=3&band=")).toBe("?sort=name&page=2");
    expect(normalQuery(ROUTES.product, "page=2")).toBe("");
    const property = fc.property(fc.string({ unit: "binary" }), (text) => {
      const normal = normalQuery(ROUTES.search, `q=${text}`);
      expect(normalQuery(ROUTES.search, normal.slice(1))).toBe(normal);
    });
    fc.assert(property, seeded);
  });
});

test("an id is accepted in one spelling only, and anything else is a 400", () => {
  const text = fc.oneof(fc.string(), fc.stringMatching(/^[-+0-9.ex ]{1,12}$/), fc.bigInt(0n, 2n ** 32n).map(String));
  const property = fc.property(text, (given) => {
    const valid = String(Number(given) | 0) === given && Number(given) > 0;
    if (valid) expect(parseId(given)).toBe(Number(given));
    else expect(() => parseId(given)).toThrow(expect.objectContaining({ status: 400 }));
  });
  fc.assert(property, seeded);
});

test("money keeps every digit in both languages", () => {
  expect([formatMoney(199_000, "en"), formatMoney(199_000, "vi")]).toEqual(["₫199,000", "199.000\u00a0₫"]);
  const property = fc.property(
    fc.integer({ min: 0, max: MAX_PRICE * 999 }),
    fc.constantFrom("en", "vi"),
    (amount, locale) => {
      expect(formatMoney(amount, locale).replace(/\D/g, "")).toBe(String(amount));
    },
  );
  fc.assert(property, seeded);
});

test("ETags compare weakly, in a list", () => {
  const matches = (header) => matchesEtag(header, 'W/"abc"');
  expect(['"abc"', '"x", W/"abc"', "*", '"abcd"', undefined].map(matches)).toEqual([true, true, true, false, false]);
});

test("an outage is a 503, and a fault is a 500 that reveals nothing", () => {
  const withCode = (code) => Object.assign(new Error("secret"), { code });
  for (const code of ["ECONNREFUSED", "57P01", "55P03", "CACHE_OVERLOADED"]) {
    expect(toProblem(new Error("wrapped", { cause: withCode(code) })).headers["Retry-After"]).toBe("1");
  }
  for (const code of ["42P01", "ERR_INVALID_URL", "ENOENT", undefined]) {
    expect(toProblem(withCode(code))).toMatchObject({ status: 500, message: expect.not.stringContaining("secret") });
  }
});

describe("security", () => {
  test("the CSP admits Next.js's data and our own scripts, and no other inline script", () => {
    const hashes = (html, own = []) => contentSecurityPolicy(html, own).match(/sha256-/g)?.length ?? 0;
    expect(hashes('<script>self.__next_f.push([1,"a\\"b"])</script>', ["start()"])).toBe(2);
    expect(hashes('<script>run()</script><script>self.__next_f.push([1,"a"+run()+"b"])</script>')).toBe(0);
  });

  test.each([
    [{}, false],
    [{ origin: "https://shop.test" }, false],
    [{ origin: "http://localhost:3000", host: "localhost:3000" }, false],
    [{ origin: "http://localhost:4000", host: "localhost:3000" }, true],
    [{ origin: "null" }, true],
    [{ "sec-fetch-site": "same-site" }, true],
    [{ "sec-fetch-site": "same-origin", origin: "https://tunnel.test", host: "localhost:3000" }, false],
    [{ "sec-fetch-site": "cross-site", origin: "https://shop.test" }, true],
  ])("%o is cross-site: %s", (headers, expected) =>
    expect(isCrossSite({ headers }, "https://shop.test")).toBe(expected),
  );

  const reader =
    (...settings) =>
    (remoteAddress, forwarded) =>
      clientAddressReader(...settings)({ socket: { remoteAddress }, headers: { "x-forwarded-for": forwarded } });

  test.each([
    ["127.0.0.1", "192.0.2.66, 192.0.2.1, 172.29.84.1", "192.0.2.1"],
    ["127.0.0.1", "192.0.2.66, 10.1.2.3, 172.29.84.1", "10.1.2.3"],
    ["127.0.0.1", "192.0.2.66, 192.0.2.1", "192.0.2.1"],
    ["0.0.0.0", "192.0.2.66, 192.0.2.1", "192.0.2.1"],
    ["0.0.0.0", "192.0.2.66, 172.29.84.1", "172.29.84.1"],
  ])("under Compose published on %s, the client of %j is %s", (edgeHost, forwarded, client) =>
    expect(reader([], edgeHost)("172.29.84.10", forwarded)).toBe(client),
  );

  test("a forwarded address counts only if a trusted proxy added it", () => {
    expect(reader(["0.0.0.0/0", "::/0"])("192.0.2.9", "192.0.2.1")).toBe("192.0.2.1");
    const read = reader(["127.0.0.0/8"]);
    expect(read("::ffff:127.0.0.1", "192.0.2.1, 192.0.2.2")).toBe("192.0.2.2");
    expect(read("192.0.2.9", "192.0.2.1")).toBe("192.0.2.9");
    expect(read("10.0.0.9", "192.0.2.1")).toBe("10.0.0.9");
    expect(read("127.0.0.1", "nonsense")).toBe("127.0.0.1");
  });
});
