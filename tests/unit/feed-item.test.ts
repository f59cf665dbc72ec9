import { expect, test } from "vitest";
import { feedItem } from "@/lib/seo/feed-item";

const texts = { name: "Nón lá", description: "", category: "Hats", picture: "/img/a.webp" };
const ungrouped = { nameEn: "", groupId: null, slug: null, optionNames: [], options: [], morePictures: [] };
const item = {
  ...texts,
  ...ungrouped,
  id: 1,
  inStock: true,
  listPrice: 9000,
  price: 9000,
  readAt: new Date(),
  saleEndsAt: null,
};
const idOf = (sku: string) => /<g:id>(.*?)</.exec(feedItem({ ...item, sku }, "https://shop.example", "en"))?.[1] ?? "";

test("a Merchant id is the SKU up to 50 characters, and longer SKUs still differ within 50", () => {
  const longest = "Đ".repeat(50);
  expect(idOf(longest)).toBe(longest);
  const ids = [longest, `${longest}-red`, `${longest}-blue`].map(idOf);
  expect(ids.map((id) => id.length)).toEqual([50, 50, 50]);
  expect(new Set(ids).size).toBe(3);
});

test("a product's picture is its image, and the placeholder is none", () => {
  const xmlOf = (picture: string) => feedItem({ ...item, sku: "A", picture }, "https://shop.example", "en");
  expect(xmlOf("/img/placeholder-0a.webp")).toContain("<g:image_link>https://shop.example/img/placeholder-0a.webp<");
  expect(xmlOf("/img/placeholder-0a.svg")).not.toContain("image_link");
});
