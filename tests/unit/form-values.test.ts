import fc from "fast-check";
import { expect, test } from "vitest";
import { changes, valueAt, withChanges, withValueAt } from "@/components/admin/form/values";

const SAVED = { name: "Mug", words: { en: { title: "Tea", lead: "Hot" } }, sales: [{ price: "5" }, { price: "7" }] };
const path = fc.constantFrom("name", "words.en.title", "words.vi.lead", "sales.0.price", "sales.1.price");

test("the changes of any edits lead from the saved values to the edited ones, and leave the saved ones alone", () => {
  const untouched = structuredClone(SAVED);
  fc.assert(
    fc.property(fc.array(fc.tuple(path, fc.string())), (edits) => {
      const values = edits.reduce((before, [at, text]) => withValueAt(before, at, text), SAVED);
      for (const [at, text] of new Map(edits)) expect(valueAt(values, at)).toBe(text);
      expect(withChanges(SAVED, changes(SAVED, values))).toEqual(values);
      expect(SAVED).toEqual(untouched);
    }),
    { seed: 22 },
  );
});

test("changes hold only what differs, and a list as a whole", () => {
  const values = withValueAt(withValueAt(SAVED, "words.en.title", "Coffee"), "sales.1.price", "8");
  expect(changes(SAVED, values)).toEqual({
    words: { en: { title: "Coffee" } },
    sales: [{ price: "5" }, { price: "8" }],
  });
  expect(changes(SAVED, withValueAt(SAVED, "sales.1.price", "7"))).toEqual({});
});
