import { CACHE_CONTROL } from "@cho-pho/cache/policy";
import sharp from "sharp";
import { afterEach, beforeEach, expect, test } from "vitest";
import { eventually } from "../../support/eventually";
import { sql, stack, viaEdge, viaOrigin } from "../../support/stack";
import { AISLE, addProduct, closeAisle, isHit, openAisle, settled } from "./aisle";

const GROUP = 700;
const SLUG = encodeURIComponent("áo-thử&co");
const [SMALL, MEDIUM, BLUE, LONE] = [700001, 700002, 700003, 700009];

const textOf = async (path: string) => (await viaEdge(path)).text();
const all = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, found]) => found);
const largeOf = async (id: number) => (await sql`SELECT large FROM pictures WHERE id = ${id}`)[0].large;
const addVariant = (id: number, options: string[], fields = {}) =>
  addProduct(id, { name: "Áo thử", group_id: GROUP, options, ...fields });

async function pageAt(path: string) {
  const response = await viaEdge(path);
  const html = (await response.text()).replaceAll(stack.edgeUrl, "");
  return {
    status: response.status,
    html,
    name: /<h1[^>]*>(.*?)</.exec(html)?.[1],
    buys: Number(/name="productId" value="(\d+)"/.exec(html)?.[1]),
    canonical: /rel="canonical" href="(.*?)"/.exec(html)?.[1],
    choices: all(html, /<a href="[^"]*#options"[^>]*>(.*?)</g),
    pictures: all(html, /<img src="([^"]*)" width="720"/g),
    socialImage: /property="og:image" content="(.*?)"/.exec(html)?.[1] as string,
    data: JSON.parse(/id="product-data">(.*?)<\/script>/.exec(html)?.[1] ?? "{}")["@graph"]?.[0],
  };
}

/** Has the edge keep the page, makes a change in plain SQL, and waits for the page to follow. */
async function follows(path: string, change: () => Promise<unknown>, expected: object): Promise<void> {
  await eventually(async () => expect(await isHit(path)).toBe(true));
  expect(await pageAt(path)).not.toMatchObject(expected);
  await change();
  await eventually(async () => expect(await pageAt(path)).toMatchObject(expected));
}

beforeEach(async () => {
  await openAisle();
  await sql`INSERT INTO product_groups VALUES (${GROUP}, 'áo-thử&co', 'Áo thử', '', '{Colour,Size,Fit}')`;
  await sql`INSERT INTO group_pictures VALUES (${GROUP}, 0, 2, 'Front'), (${GROUP}, 5, 3, 'Back')`;
  await addVariant(SMALL, ["Red", "S", "Slim"], { name_en: "Test shirt", description: "Soft." });
  await addVariant(MEDIUM, ["Red", "M", "Slim"], { price: 123_000, stock: null });
  await addVariant(BLUE, ["Blue", "S", "Slim"], { picture_id: 3 });
  await settled();
});
afterEach(async () => {
  await sql`DELETE FROM product_groups WHERE id = ${GROUP}`;
  await closeAisle();
});

test("a slug shows the first variant and an id shows its own, under one canonical address", async () => {
  const [front, back] = [await largeOf(2), await largeOf(3)];
  const first = await pageAt(`/products/${SLUG}`);
  expect(first).toMatchObject({ buys: SMALL, canonical: `/products/${SLUG}`, pictures: [front, back] });
  expect(first.html).toMatch(/<h1.*>Test shirt<.*T-700001/);
  expect(all(first.html, /width="720" height="720" alt="(.*?)"/g)).toEqual(["Front", "Back"]);
  expect(first.html).not.toMatch(/100,?000|In stock<|"offers":/);
  expect(await pageAt(`/products/${BLUE}`)).toMatchObject({
    buys: BLUE,
    canonical: `/products/${SLUG}`,
    pictures: [back, front],
    data: { url: `/products/${BLUE}`, color: "Blue", size: "S", isVariantOf: { productGroupID: "700" } },
  });
  const vietnamese = await pageAt(`/san-pham/${SLUG}`);
  expect(vietnamese).toMatchObject({ canonical: `/san-pham/${SLUG}`, data: { description: "Soft." } });
  expect(vietnamese.html).not.toContain("Test shirt");
  expect((await pageAt(`/products/${SLUG}/live`)).data.offers).toMatchObject({
    price: 100_000,
    url: `/products/${SMALL}`,
  });
  for (const slug of ["%E0%A4", "a%00b"]) expect((await viaOrigin(`/products/${slug}`)).status).toBe(400);
});

test("a variant's page follows its siblings, and a price or stock change purges nothing", async () => {
  const path = `/products/${SMALL}`;
  const shows = (...choices: string[]) => ({ choices: [...choices, "Slim"] });
  await follows(path, () => addVariant(700004, ["Red", "L", "Slim"]), shows("Red", "Blue", "S", "M", "L"));
  await follows(
    path,
    () => sql`UPDATE products SET archived = true WHERE id = ${MEDIUM}`,
    shows("Red", "Blue", "S", "L"),
  );
  await follows(path, () => sql`UPDATE products SET group_id = NULL WHERE id = ${BLUE}`, shows("Red", "S", "L"));
  await follows(path, () => sql`UPDATE products SET name = 'Áo mới' WHERE id = ${SMALL}`, { name: "Áo mới" });
  await settled();
  await eventually(async () => expect(await isHit(path)).toBe(true));
  await sql`UPDATE products SET price = 5000, stock = 0 WHERE group_id = ${GROUP}`;
  await settled();
  expect(await isHit(path)).toBe(true);
});

test("a slug's page follows its group, its gallery and the order of its variants", async () => {
  const path = `/products/${SLUG}`;
  const { socialImage } = await pageAt(path);
  const pictures = [await largeOf(4), await largeOf(3)];
  await follows(path, () => sql`UPDATE group_pictures SET picture_id = 4 WHERE group_id = ${GROUP} AND position = 0`, {
    pictures,
  });
  // Nobody fetched it while the old picture was in the gallery.
  expect((await viaEdge(socialImage)).status).toBe(200);
  await follows(path, () => sql`UPDATE products SET position = -1 WHERE id = ${BLUE}`, { buys: BLUE });

  expect((await viaEdge("/products/renamed")).status).toBe(404);
  await follows(path, () => sql`UPDATE product_groups SET slug = 'renamed' WHERE id = ${GROUP}`, { status: 308 });
  await eventually(async () => expect((await viaEdge("/products/renamed")).status).toBe(200));
  await follows("/products/renamed", () => sql`UPDATE products SET archived = true WHERE group_id = ${GROUP}`, {
    status: 404,
  });
  await addVariant(700004, ["Red", "L", "Slim"]);
  await eventually(async () => expect((await pageAt("/products/renamed")).buys).toBe(700004));
  await follows("/products/700004", () => sql`DELETE FROM product_groups WHERE id = ${GROUP}`, {
    canonical: "/products/700004",
    choices: [],
  });
});

test("a group is one related product, and is not related to itself", async () => {
  await addProduct(LONE);
  const related = async (id: number) =>
    all((await textOf(`/products/${id}`)).split('related">')[1] ?? "", /<img src="(.*?)"/g);
  expect(await related(LONE)).toHaveLength(1);
  expect(await related(MEDIUM)).toHaveLength(1);
});

test("the feed has every variant with its options, and the sitemap has the group once", async () => {
  const feed = (await textOf("/feed.xml")).replaceAll(stack.edgeUrl, "");
  const [small, medium] = [SMALL, MEDIUM].map((id) => feed.split("<item>").find((item) => item.includes(`>T-${id}<`)));
  for (const part of [
    "<g:title>Áo thử (Test shirt) – Red / S / Slim<",
    `<g:link>/products/${SMALL}/live</g:link><g:canonical_link>/products/${SLUG}<`,
    `<g:image_link>${await largeOf(2)}<`,
    `<g:additional_image_link>${await largeOf(3)}<`,
    "<g:item_group_id>700</g:item_group_id><g:color>Red</g:color><g:size>S<",
    "<g:attribute_name>Fit</g:attribute_name><g:attribute_value>Slim<",
  ])
    expect(small).toContain(part);
  expect(medium).toContain("<g:availability>in_stock<");
  const sitemap = await (await viaOrigin("/sitemaps/products-141.xml")).text();
  expect(all(sitemap.replaceAll(stack.edgeUrl, ""), /<loc>(.*?)</g)).toEqual([
    `/products/${SLUG}`,
    `/san-pham/${SLUG}`,
  ]);
});

test("stock that nobody counts is null in the API, and in stock on the live page", async () => {
  expect(await (await viaEdge(`/api/prices/${MEDIUM}`)).json()).toMatchObject({ price: 123_000, stock: null });
  const { html, data } = await pageAt(`/products/${MEDIUM}/live`);
  expect(html).toContain('badge good">In stock<');
  expect(html).not.toContain('id="buy" disabled');
  expect(data.offers.availability).toBe("https://schema.org/InStock");
});

test("without any picture, a product shows the placeholder, which is immutable", async () => {
  await sql`UPDATE categories SET picture_id = DEFAULT WHERE id = ${AISLE.id}`;
  await addProduct(LONE);
  await settled();
  const { pictures, socialImage } = await pageAt(`/products/${LONE}`);
  expect(pictures).toEqual([expect.stringMatching(/^\/img\/placeholder-[0-9a-f]{12}\.svg$/)]);
  const response = await viaEdge(pictures[0]);
  expect(response.headers.get("cache-control")).toBe(CACHE_CONTROL.immutable);
  expect(await sharp(await response.arrayBuffer()).metadata()).toMatchObject({ width: 720, height: 720 });
  expect((await viaEdge(socialImage)).status).toBe(200);
});

test("a category without a picture shows its first product's on the home page, and an empty one is not shown", async () => {
  const tile = async () => new RegExp(`href="${AISLE.path}"><img src="(.*?)"`).exec(await textOf("/"))?.[1];
  const shows = (id: number) =>
    eventually(async () =>
      expect([{ small: await tile() }]).toEqual(await sql`SELECT small FROM pictures WHERE id = ${id}`),
    );
  await sql`UPDATE categories SET picture_id = DEFAULT WHERE id = ${AISLE.id}`;
  await shows(2);
  await sql`UPDATE group_pictures SET picture_id = 4 WHERE group_id = ${GROUP} AND position = 0`;
  await shows(4);
  expect(await textOf("/categories/hats")).toContain(AISLE.path);
  await sql`UPDATE products SET archived = true WHERE category_id = ${AISLE.id}`;
  for (const path of ["/", "/categories/hats"]) {
    await eventually(async () => expect(await textOf(path)).not.toContain(AISLE.path));
  }
});
