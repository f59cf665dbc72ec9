import { expect, test } from "vitest";
import type { Survey } from "@/learn/inspect/in-shop";
import { inspect } from "@/learn/inspect/inspect";
import { startMockSite } from "@/packages/cache/tests/support/mock-site";
import { signInAsAdmin } from "../support/admin";
import { runCli } from "../support/launch";
import { adminHeaders, stack, viaEdge } from "../support/stack";

const api = (query: Record<string, string>) => `/api/inspect?${new URLSearchParams(query)}`;
const survey = async (path: string): Promise<Survey> => (await viaEdge(api({ path }))).json();

test("the shop's own pages, APIs and assets have no danger and no warning", async () => {
  const assets = (await survey("/products/42")).resources.flatMap(({ paths }) => paths);
  const pages = ["/", "/vi", "/products/42", "/sale", "/search?q=non", "/cart", "/robots.txt", "/products/999999"];
  for (const path of [...pages, "/inspect", ...assets]) {
    expect((await inspect(stack.edgeUrl + path)).findings, path).toEqual([]);
  }
  const { code, output } = await runCli(["inspect", `${stack.edgeUrl}/products/42`, "--json"]);
  expect(code).toBe(0);
  expect(JSON.parse(output)).toMatchObject({ storage: { shared: { fresh: 60 } }, conditional: { status: 304 } });
});

test("a survey has both sides, and the page's requests with their policies", async () => {
  const found = await survey("/products/42");
  const etag = (await viaEdge("/products/42")).headers.get("etag");
  expect(found).toMatchObject({
    policy: "page",
    purgeTag: "product-42",
    edge: { status: 200, caches: [{ cache: "edge" }], headers: { etag } },
    origin: { status: 200, caches: [], age: null, headers: { etag } },
  });
  const kinds = Object.fromEntries(found.resources.map((resource) => [resource.kind, resource]));
  const immutable = { policy: "immutable", sample: { status: 200 } };
  expect(kinds).toMatchObject({
    Pictures: immutable,
    Scripts: immutable,
    Styles: immutable,
    "Social image": immutable,
  });
  expect(kinds.Prices).toMatchObject({
    policy: "live",
    sample: { status: 200, headers: { "cache-control": "no-store" } },
  });
});

test("another host is refused however it is spelt, and gets no request", async () => {
  const other = await startMockSite((_request, response) => response.end());
  const { host } = new URL(other.url);
  const spellings = [other.url, host, `//${host}`, `/\\${host}`, `/\t/${host}`, `@${host}`, `/.//${host}`];
  for (const path of [...spellings, `${stack.edgeUrl}@${host}/`, `${stack.edgeUrl}//${host}`]) {
    const response = await viaEdge(api({ path }));
    expect([response.status, (await response.json()).detail], path).toEqual([
      400,
      expect.stringContaining("cannot be"),
    ]);
  }
  expect((await viaEdge(`/inspect?path=//${host}`)).status).toBe(400);
  expect(other.requests).toEqual([]);
});

test.each<Record<string, string>>([
  { path: "/metrics", side: "origin" },
  { path: "/a/../%6Detrics" },
  { path: "/api/inspect?path=/" },
  { path: "/inspect/tour" },
  { path: "/.edge/stats" },
  { path: "/%" },
  { path: "/\0" },
  { path: `/${"a".repeat(2000)}` },
  { path: "/", side: "elsewhere" },
  { path: "/", side: "edge", etag: '"a"\r\nCookie: b' },
  {},
])("bad input %# is a 400", async (query) => {
  expect((await viaEdge(api(query))).status).toBe(400);
});

test("it asks as a stranger, even for the admin", async () => {
  const admin = await signInAsAdmin();
  expect((await admin.fetch("/api/admin/dashboard")).status).toBe(200);
  const response = await admin.fetch(api({ path: "/api/admin/dashboard" }), { headers: adminHeaders });
  // The inspector accepts HTML as a browser does, so it is sent to the sign-in page.
  const signedOut = { status: 303, headers: { location: expect.stringContaining("refused=signed-out") } };
  expect(await response.json()).toMatchObject({ edge: signedOut, origin: signedOut });
});
