import fc from "fast-check";
import { expect, test } from "vitest";
import { draftCookies, readDraft } from "@/lib/checkout/cart/draft";
import { delivery } from "@/lib/checkout/orders/delivery";
import { readSettings } from "@/lib/platform/settings";

const withPhone = (phone: string) => delivery.safeParse({ name: "Test Shopper", phone, address: "1 Test Street" });

test.each([
  "0912345678",
  "0912 345 678",
  "0912.345.678",
  "091-234-5678",
  "+84 912 345 678",
  "(+84) 91 234 5678",
  "84912345678",
  "(024) 3825 1234",
  "+1 (202) 555–0100",
  "\u202a+84\u00a0912\u00a0345\u00a0678\u202c",
  "０９１２３４５６７８",
])("%j is a phone number, and is kept as typed", (phone) => expect(withPhone(phone).data?.phone).toBe(phone));

test.each(["", "none", "12345", "0912 34x 678", "1".repeat(16), "09+12345678"])("%j is not", (phone) =>
  expect(withPhone(phone).success).toBe(false),
);

test("accents are composed, and a line end counts as one character", () => {
  const typed = { name: " Nguyễn Thử ".normalize("NFD"), phone: "0912345678", address: "x\r\n".repeat(250) };
  expect(delivery.parse(typed)).toMatchObject({ name: "Nguyễn Thử", address: "x\n".repeat(250).trim() });
});

test("a draft gives back whatever was typed, except a password", () => {
  const text = fc.string({ unit: "grapheme", maxLength: 20 }).filter((typed) => typed.length <= 100);
  const guest = { session: null };
  const property = fc.property(text, text, (name, address) => {
    const [cookie = ""] = draftCookies(readSettings({}), "checkout", guest, { name, address, password: "secret" }, [
      "name",
    ]);
    expect(readDraft(new Headers({ cookie }), "checkout", guest)).toEqual({
      values: { name, address },
      invalid: ["name"],
    });
  });
  fc.assert(property, { seed: 1 });
});
