import fc from "fast-check";
import { expect, test } from "vitest";
import { readRefundForm } from "@/lib/admin/orders/refund-form";
import { NO_SAVING, type Quote, quotesFor } from "@/lib/checkout/delivery/quote";
import { allot } from "@/lib/checkout/discounts/allot";
import { paidFor } from "@/lib/checkout/orders/shares";

function quote(subtotal: number, charge: number, taxRate: number, taxIncluded: boolean, discount = 0): Quote {
  const methods = [{ name: "Post", charge, freeFrom: null }];
  const zone = { name: "", countries: [], methods, taxRate, taxIncluded, needsPostcode: false, needsEmail: false };
  return quotesFor(zone, subtotal, { ...NO_SAVING, discount })[0];
}

test("a $15.00 line of a $161.14 order is worth $16.33", () => {
  const order = { ...quote(14_800, 0, 88_750, false), lines: [{ productId: 1, price: 1500, quantity: 1 }] };
  expect([order.total, paidFor(order, [], { 1: 1 })]).toEqual([16_114, 1633]);
});

test("shares are fair and add up, however an order is split and whichever refunds fail", () => {
  const unit = fc.record({ productId: fc.nat(3), fails: fc.boolean() });
  const property = fc.property(
    fc.array(fc.integer({ min: 5, max: 2e9 }), { minLength: 4, maxLength: 4 }),
    fc.array(unit, { minLength: 1, maxLength: 20 }),
    fc.oneof(fc.constant(0), fc.nat(50_000)),
    fc.nat(300_000),
    fc.boolean(),
    fc.oneof(fc.constant(0), fc.nat(1000), fc.nat(2e9)),
    (prices, units, charge, taxRate, taxIncluded, amount) => {
      const subtotal = units.reduce((sum, { productId }) => sum + prices[productId], 0);
      const goods = prices.map((price, productId) => {
        const quantity = units.filter((unit) => unit.productId === productId).length;
        return { productId, categoryId: productId, price, quantity };
      });
      const shares = allot({ percent: null, amount, categoryIds: [0, 1, 2] }, goods);
      const discount = shares.reduce((all, share) => all + share);
      const lines = goods.map((line, at) => ({ ...line, discount: shares[at] }));
      const order = { ...quote(subtotal, charge, taxRate, taxIncluded, discount), lines };
      const withTax = (value: number): number => (value * order.total) / (subtotal - discount + charge || 1);
      const refunds: Parameters<typeof paidFor>[1] = [];
      function refund({ productId }: { productId: number }): void {
        const goods = { [productId]: 1 };
        refunds.push({ status: "succeeded", lines: goods, worth: paidFor(order, refunds, goods) });
      }
      const sum = (): number => refunds.reduce((all, { status, worth }) => all + (status === "failed" ? 0 : worth), 0);

      units.forEach(refund);
      const whole = sum();
      for (const [n, { productId, fails }] of units.entries()) {
        const paid = prices[productId] - shares[productId] / lines[productId].quantity;
        // A unit's share of the discount is rounded before its share of the tax is.
        expect(Math.abs(refunds[n].worth - withTax(paid))).toBeLessThan(1.001 + (discount && withTax(1)));
        if (fails) refunds[n].status = "failed";
      }
      units
        .filter(({ fails }) => fails)
        .reverse()
        .forEach(refund);
      expect(sum()).toBe(whole);
      if (charge === 0) expect(whole).toBe(order.total);
      expect(Math.abs(whole - withTax(subtotal - discount))).toBeLessThan(0.501);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("the admin's form refunds everything only when asked to", () => {
  const lines = [{ productId: 7, quantity: 1 }];
  const form = { "line-7": "1", "line-8": "0", amount: "", restock: "on" };
  expect(readRefundForm(form)).toEqual({ lines, restock: lines });
  expect(readRefundForm({ ...form, amount: "0" })).toEqual({ amount: 0, restock: lines });
  expect(readRefundForm({ ...form, rest: "on" })).toEqual({ restock: true });
  expect(() => readRefundForm({ ...form, "line-7": "" })).toThrow("Enter how many");
});
