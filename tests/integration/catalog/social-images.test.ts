import { CACHE_CONTROL } from "@cho-pho/cache/policy";
import sharp from "sharp";
import { afterAll, beforeAll, expect, test } from "vitest";
import { sql, viaEdge, viaOrigin } from "../../support/stack";
import { AISLE, addProduct, closeAisle, openAisle, settled } from "./aisle";

const ID = 700001;
const bytesOf = async (response) => Buffer.from(await response.arrayBuffer());

async function imageOf(page) {
  await settled();
  const html = await (await viaEdge(page)).text();
  return new URL(/property="og:image" content="([^"]+)"/.exec(html)[1]).pathname;
}

beforeAll(async () => {
  await openAisle();
  await addProduct(ID, { name: "Nón lá" });
});
afterAll(closeAisle);

test("a product's image is an immutable PNG, stored once and the same on every origin", async () => {
  const path = await imageOf(`/products/${ID}`);
  expect(path).toMatch(/^\/og\/700001-[0-9a-f]+\.png$/);
  const responses = await Promise.all([viaEdge(path), viaOrigin(path, {}, 0), viaOrigin(path, {}, 1)]);
  expect(responses[0].headers.get("cache-control")).toBe(CACHE_CONTROL.immutable);
  const [stored] = await sql`SELECT body, xmin::text FROM assets WHERE path = ${path}`;
  expect(await sharp(stored.body).metadata()).toMatchObject({ format: "png", width: 1200, height: 630 });
  for (const response of responses) expect((await bytesOf(response)).equals(stored.body)).toBe(true);

  await bytesOf(await viaOrigin(path));
  expect(await sql`SELECT xmin::text FROM assets WHERE path = ${path}`).toEqual([{ xmin: stored.xmin }]);
});

test.each(["700001-0000000000000000.png", "c700-0.png", "9999999999-0.png", "0700001-0.png", "%00.png"])(
  "/og/%s is a 404",
  async (file) => {
    const response = await viaEdge(`/og/${file}`);
    expect(response.status).toBe(404);
    expect(response.headers.get("cache-control")).not.toContain("immutable");
  },
);

test("old URLs keep their own look, even if nobody fetched them in time", async () => {
  const changes = [
    () => sql`UPDATE products SET name = 'Nón quai thao' WHERE id = ${ID}`,
    () => sql`UPDATE categories SET picture_id = 2 WHERE id = ${AISLE.id}`,
    () => sql`UPDATE products SET picture_id = 3 WHERE id = ${ID}`,
    () => sql`UPDATE products SET name = 'Nón bài thơ' WHERE id = ${ID}`,
  ];
  const paths = [await imageOf(AISLE.path), await imageOf("/danh-muc/test-aisle")];
  for (const change of changes) {
    await change();
    paths.push(await imageOf(`/products/${ID}`));
  }
  await sql`DELETE FROM products WHERE id = ${ID}`;

  const images = new Set();
  for (const path of paths) {
    const response = await viaEdge(path);
    expect(response.status, path).toBe(200);
    images.add((await bytesOf(response)).toString("base64"));
  }
  expect(images.size).toBe(6);
});
