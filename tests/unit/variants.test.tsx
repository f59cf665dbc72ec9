import fc from "fast-check";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { ProductDescription } from "@/components/storefront/product-description";
import { pickerFor } from "@/lib/catalog/variants";
import { variantAttributes } from "@/lib/seo/variant-attributes";

test("whichever combinations are made, each choice leads to a variant that has it and changes the fewest others", () => {
  const value = fc.constantFrom("a", "b", "c");
  const combinations = fc.uniqueArray(fc.tuple(value, value, value), { minLength: 1, maxLength: 27, selector: String });
  fc.assert(
    fc.property(combinations, fc.nat(), (made, n) => {
      const variants = made.map((options, id) => ({ id, options }));
      const shown = variants[n % variants.length];
      const distance = (options: string[]) => options.filter((value, at) => value !== shown.options[at]).length;
      for (const [at, { choices }] of pickerFor(shown, ["x", "y", "z"], variants).entries()) {
        expect(choices.map(({ value }) => value)).toEqual([...new Set(made.map((options) => options[at]))]);
        for (const { value, id, changesOthers } of choices) {
          expect(made[id][at]).toBe(value);
          expect(distance(made[id])).toBe(Math.min(...made.filter((options) => options[at] === value).map(distance)));
          expect(changesOthers).toBe(distance(made[id]) > 1);
        }
      }
    }),
    { seed: 1 },
  );
});

test("a description shows its paragraphs and lists, and stays text", () => {
  const text = "One <b>\r\nline\r\n \r\nCare:\n• Wash\n• Dry\n\n\n3. Fold\n4. Store\n1.5 kg in all";
  expect(renderToStaticMarkup(<ProductDescription text={text} />)).toBe(
    '<div class="description"><p>One &lt;b&gt;\nline</p><p>Care:</p><ul><li>Wash</li><li>Dry</li></ul>' +
      '<ol><li value="3">Fold</li><li value="4">Store</li></ol><p>1.5 kg in all</p></div>',
  );
});

test("options become search engines' attributes by their names, each attribute once", () => {
  const options = ["Màu sắc", "Frame colour", "Shoe Size"].map((name, at) => ({ name, value: `${at}` }));
  expect(variantAttributes(options)).toEqual({ known: { color: "0", size: "2" }, others: [options[1]] });
});
