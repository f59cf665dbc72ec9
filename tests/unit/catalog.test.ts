import fc from "fast-check";
import sharp from "sharp";
import { expect, onTestFinished, test, vi } from "vitest";
import { AISLES } from "@/db/catalog/aisles";
import { sampleProduct } from "@/db/catalog/products";
import { typoCorrections } from "@/lib/catalog/search/typos";
import { captionOf } from "@/lib/catalog/social/caption";
import { renderSocialImage } from "@/lib/catalog/social/render";

test("the sample catalogue is distinct, partly sold out and partly on sale, but for its first products", () => {
  const products = Array.from({ length: 48_000 }, (_, index) => sampleProduct(index + 1));
  const percent = (wanted) => products.filter(wanted).length / 480;
  expect(AISLES).toHaveLength(40);
  expect(new Set(products.map(({ name, options }) => name + options)).size).toBe(48_000);
  expect(percent(({ id, nameEn, groupId }) => !nameEn || (id <= 100 && groupId))).toBe(0);
  expect(Math.round(percent(({ sale }) => sale))).toBe(7);
  expect(Math.round(percent(({ stock }) => stock === 0))).toBe(6);
  expect(percent(({ price, sale }) => price % 1000 !== 0 || sale?.price >= price || sale?.price <= 0)).toBe(0);
  expect(percent(({ id, stock, sale }) => (id <= 100 && stock === 0) || (id <= 50 && sale))).toBe(0);
  expect(products[41]).toMatchObject({ sku: "CP-00042", name: "Mũ cói Kim Sơn", categoryId: 2, price: 140_000 });
});

test("whichever one slip is made in a long word, the word that was meant is tried", () => {
  const words = fc.stringMatching(/^[a-z]{8,14}$/);
  fc.assert(
    fc.property(words, fc.nat(), fc.constantFrom(..."aqz"), fc.boolean(), (meant, n, key, alone) => {
      const at = n % (meant.length - 1);
      const [before, first, second, after] = [meant.slice(0, at), meant[at], meant[at + 1], meant.slice(at + 2)];
      for (const middle of [second, key + second, first + key + second, second + first]) {
        const typed = before + middle + after;
        if (typed !== meant) expect(typoCorrections(typed, alone)).toContain(meant);
      }
    }),
    { seed: 1 },
  );
});

test("a short word on its own is not corrected into another word", () => {
  expect(typoCorrections("dog", true)).not.toContain("do");
  expect(typoCorrections("bread", true)).not.toContain("bead");
  expect(typoCorrections("bread", false)).toContain("bead");
});

test("a caption keeps Vietnamese whole, and drops what the fonts lack", () => {
  expect(captionOf("Đèn lồng ỮỢẴ 5₫".normalize("NFD"))).toBe("Đèn lồng ỮỢẴ 5₫");
  expect(captionOf("Škoda 😀\n漢字 ﬁn")).toBe("Skoda fin");
});

test("no name makes the social image ask the internet for anything", async () => {
  const asked = [];
  const { fetch } = globalThis;
  vi.stubGlobal("fetch", (url) => (String(url).startsWith("data:") ? fetch(url) : Promise.reject(asked.push(url))));
  onTestFinished(() => vi.unstubAllGlobals());
  const everyCharacter = Array.from({ length: 0x20000 }, (_, code) => captionOf(String.fromCodePoint(code)));
  const names = [...new Set(everyCharacter.join(""))].join("").match(/.{1,100}/g);
  const picture = await sharp({ create: { width: 8, height: 8, channels: 3, background: "red" } })
    .webp()
    .toBuffer();
  for (const name of [...names, "😀 1️⃣ ©️ ™️ 🇻🇳 漢字 ไทย", ""])
    await renderSocialImage({ name, picture, brand: { name, colour: null, awning: true } });
  expect(asked).toEqual([]);
});
