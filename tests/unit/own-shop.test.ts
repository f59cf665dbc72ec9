import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { palette } from "@/components/frame/palette";
import { renderText } from "@/lib/catalog/markdown";
import { openShopSource } from "@/lib/origin/shop";
import { contrast } from "@/lib/platform/colour";
import { NEW_SHOP } from "@/lib/platform/shop";

test("contrast is WCAG's", () => {
  expect(contrast("#000000", "#ffffff")).toBeCloseTo(21);
  expect(contrast("#ffffff", "#767676")).toBeCloseTo(4.54);
  expect(contrast("#0000ff", "#ffffff")).toBeCloseTo(8.59);
});

test("text can be read in a shop of any colour, by day and by night", () => {
  const colours = fc.nat(0xffffff).map((value) => `#${value.toString(16).padStart(6, "0")}`);
  const property = fc.property(colours, (colour) => {
    const shades = palette(colour);
    const pairs = [
      [shades["--brand"], shades["--on-brand"]],
      ...["#ffffff", "#fff6e0", "#f3ead8", "#f3f3f4"].map((paper) => [shades["--accent-day"], paper]),
      ...["#000000", "#2c231d", "#28282c", "#2a1c14"].map((paper) => [shades["--accent-night"], paper]),
    ];
    for (const [one, other] of pairs) expect(contrast(one, other)).toBeGreaterThanOrEqual(4.5);
  });
  fc.assert(property, { seed: 24, numRuns: 300, examples: [["#ffffff"], ["#000000"], ["#ffff00"], ["#777777"]] });
});

test.each([
  "<script>alert(1)</script>",
  '<a href="/" onclick="x()">a</a>',
  "[a](javascript:alert(1))",
  "[a](JaVa&#x53;cript:alert(1))",
  "[a](data:image/png;base64,AAAA)",
  "<vbscript:x>",
  "[a]\n\n[a]: file:///x",
])("%j stays text", (body) => {
  expect(renderText("T", body).html).toMatch(/^(<p>[^<]+<\/p>\n)+$/);
});

test("a text keeps its headings, lists and links, and its first paragraph sums it up", () => {
  const { html, summary } = renderText("T", "# Us\n\nWe **make**\nthings.\n\n- [Sale](/sale)\n- [Call](tel:123)");
  expect(html).toMatch(/^<h2>Us<\/h2>.*<strong>make<.*<li><a href="\/sale">.*<a href="tel:123">/s);
  expect(summary).toBe("We make things.");
});

test.each([
  ["fail", () => Promise.reject(new Error("down"))],
  ["hang", () => new Promise(() => {})],
])("while the stores %s, a page that is not cached is framed as the last one was", async (_, outage) => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const renamed = { ...NEW_SHOP, name: "Renamed" };
  const shop = vi.fn(outage).mockResolvedValueOnce(NEW_SHOP).mockResolvedValueOnce(renamed);
  const distrusted = { memo: () => ({ get() {}, fill: (_key, derive) => derive() }) };
  const source = await openShopSource(distrusted, { shop });
  await source.load();
  const [recent] = await Promise.all([source.recent(), vi.runAllTimersAsync()]);
  expect(recent).toBe(renamed);
});
