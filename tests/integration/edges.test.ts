import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { connect, type Sql } from "@/db/client";
import { EDGES } from "@/tests/support/edges";
import { eventually } from "@/tests/support/eventually";
import { type OwnStack, startStack } from "@/tests/support/launch";
import { Visitor } from "@/tests/support/visitor";

describe.each(EDGES)("the shop behind the %s edge", (EDGE) => {
  let stack: OwnStack;
  let sql: Sql;

  beforeAll(async () => {
    // Pages outlive the tests, so that only a purge can change one.
    stack = await startStack({ EDGE, ORIGINS: "2", PAGE_TTL: "3600" });
    sql = connect(stack.databaseUrl);
    await settled();
  });
  afterAll(async () => {
    await sql.end();
    await stack.stop();
  });

  async function visit(path: string, visitor = new Visitor(stack.edgeUrl), headers = {}) {
    const response = await visitor.fetch(path, { headers });
    const { status, headers: received } = response;
    return { status, headers: received, cache: received.get("cache-status"), text: await response.text() };
  }

  function settled() {
    return eventually(async () => {
      expect(await sql`SELECT FROM cho_pho_cache.outbox UNION ALL SELECT FROM cho_pho_cache.purge_queue`).toHaveLength(
        0,
      );
    });
  }

  const warm = (path: string) => eventually(async () => expect((await visit(path)).cache).toContain("edge; hit"));

  test("is that edge", async () => {
    const headers = { authorization: `Bearer ${stack.purgeToken}`, "surrogate-key": "nothing" };
    const receipt = await (await fetch(stack.edgeUrl, { method: "PURGE", headers })).json();
    expect(receipt).toEqual(EDGE === "varnish" ? { purged: 0 } : { purged: 0, fenced: true });
  });

  test("purges a renamed product in both languages, and leaves another a hit", async () => {
    const [other] = await sql`
      SELECT id FROM products WHERE category_id <> (SELECT category_id FROM products WHERE id = 42) LIMIT 1`;
    for (const path of ["/products/42", "/san-pham/42", `/products/${other?.id}`]) await warm(path);
    await sql`UPDATE products SET name = 'Lụa thử nghiệm' WHERE id = 42`;
    await settled();
    for (const path of ["/products/42", "/san-pham/42"]) expect((await visit(path)).text).toContain("Lụa thử nghiệm");
    expect((await visit(`/products/${other?.id}`)).cache).toContain("edge; hit");
  });

  test("shows a new price on a page that stays a hit", async () => {
    await warm("/products/43");
    await sql`UPDATE products SET price = price + 1000, stock = 0 WHERE id = 43`;
    await settled();
    const [product] = await sql`SELECT price FROM products WHERE id = 43`;
    const { text, cache } = await visit("/api/prices/43");
    expect(JSON.parse(text)).toMatchObject({ listPrice: product?.price, stock: 0 });
    expect(cache).toMatch(/^redis; .+, edge; fwd=bypass$/);
    expect((await visit("/products/43")).cache).toContain("edge; hit");
  });

  test("sends a campaign's link on to everybody's copy of a page, and changes no public price", async () => {
    await warm("/products/45");
    const [page, price] = [await visit("/products/45"), await visit("/api/prices/45")];
    await sql`INSERT INTO discounts (code, percent) VALUES ('TET', 50)`;
    const [shopper, other] = [new Visitor(stack.edgeUrl), new Visitor(stack.edgeUrl)];
    for (const visitor of [shopper, other]) {
      const { status, headers } = await visit("/discount/tet?to=/products/45&utm_source=mail", visitor);
      expect([status, headers.get("location")]).toEqual([303, "/products/45"]);
      expect(headers.get("cache-control")).toContain("no-store");
    }
    expect(shopper.cookies.get("visitor")).not.toBe(other.cookies.get("visitor"));
    expect(JSON.parse((await visit("/api/cart", shopper)).text).discountCode).toBe("TET");
    const seen = await visit("/products/45", shopper);
    expect([seen.cache, seen.text]).toEqual([expect.stringContaining("edge; hit"), page.text]);
    expect(JSON.parse((await visit("/api/prices/45", shopper)).text).price).toBe(JSON.parse(price.text).price);
    const atOrigin = await visit(`${stack.originUrls[0]}/products/45?discount=TET`, shopper);
    expect(atOrigin.headers.get("etag")).toBe(page.headers.get("etag"));

    const leadsTo = async (link: string) => (await visit(link)).headers.get("location");
    expect(await leadsTo("/ma-giam-gia/TET?to=//example.com")).toBe("/gio-hang");
    expect(await leadsTo("/discount/none?to=/sale")).toBe("/cart?notice=codeUnknown&code=NONE");
  });

  test("gives hits to a shopper with a cart, and that cart to nobody else", async () => {
    await sql`UPDATE products SET stock = 5 WHERE id = 44`;
    await warm("/products/44");
    const shopper = new Visitor(stack.edgeUrl);
    await shopper.postForm("/api/cart", { productId: "44", quantity: "1" });
    expect((await visit("/products/44?utm_source=mail", shopper)).cache).toContain("edge; hit");
    expect(JSON.parse((await visit("/api/cart", shopper)).text).lines).toHaveLength(1);
    expect(JSON.parse((await visit("/api/cart")).text).lines).toHaveLength(0);
  });

  test("stores HTML, and no payload or redirect, after an RSC request to a cold page", async () => {
    await visit("/products/45", undefined, { rsc: "1" });
    const { status, headers, cache } = await visit("/products/45");
    expect([status, cache]).toEqual([200, expect.stringContaining("edge; hit")]);
    expect(headers.get("content-type")).toContain("text/html");
  });

  test("passes on the origin's refusal of an upload that is too large", async () => {
    const body = JSON.stringify({ padding: "x".repeat(20_000_000) });
    const response = await fetch(`${stack.edgeUrl}/api/cart`, {
      method: "POST",
      body,
      headers: { "content-type": "application/json" },
    });
    expect(response.status).toBe(413);
  });

  test("purges a rename while an origin is frozen", async () => {
    const frozen = stack.originPids[0] as number;
    await warm("/products/46");
    process.kill(frozen, "SIGSTOP");
    try {
      await sql`UPDATE products SET name = 'Nón thử nghiệm' WHERE id = 46`;
      await eventually(async () => expect((await visit("/products/46")).text).toContain("Nón thử nghiệm"), 60_000);
    } finally {
      process.kill(frozen, "SIGCONT");
    }
  });
});
