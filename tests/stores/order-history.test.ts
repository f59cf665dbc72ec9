import { afterAll, expect, test } from "vitest";
import { transaction } from "@/db/transaction";
import { readHistory, recordEvent } from "@/lib/checkout/orders/history";
import { readOrder } from "@/lib/checkout/orders/read";
import { insertOrder } from "../support/orders";
import { startStores } from "../support/stores";

const { sql, stop } = await startStores();
afterAll(stop);

const email = "an@example.com";
const CONFIRMED = [`confirmation ${email} vi`, "newOrder shop en"];

test.each([
  ["placed", {}, CONFIRMED],
  ["placed", { email: "" }, ["newOrder shop en"]],
  ["placed", { payment: "card" }, []],
  ["paid", {}, []],
  ["paid", { payment: "card" }, CONFIRMED],
  ["cancelled", {}, [`cancelled ${email} vi`]],
  ["cancelled", { payment: "card" }, []],
  ["cancelled", { payment: "card", paidAt: new Date(0) }, [`cancelled ${email} vi`]],
  ["strayPayment", { payment: "card" }, ["strayPayment shop en"]],
] as const)("%s, for an order with %j, queues %j", async (kind, values, wanted) => {
  const id = await insertOrder(sql, { email, locale: "vi", ...values });
  await transaction(sql, (tx) => recordEvent(tx, id, { kind }));
  const queued = await sql`SELECT * FROM mail WHERE order_id = ${id} ORDER BY kind`;
  expect(queued.map(({ kind, recipient, locale }) => `${kind} ${recipient ?? "shop"} ${locale}`)).toEqual(wanted);
});

test("an order of an earlier release has its own times for a history, beside any later events", async () => {
  const [placedAt, cancelledAt] = [new Date("2020-01-01"), new Date("2020-01-02")];
  const id = await insertOrder(sql, { placedAt, cancelledAt });
  await transaction(sql, (tx) => recordEvent(tx, id, { kind: "strayPayment", amount: 5, actor: "Stripe" }));
  const order = await readOrder(sql, "everyone", id);
  expect(order).toMatchObject({ status: "cancelled", paymentStatus: "unpaid", payment: "cash", refunded: 0 });
  expect(await readHistory(sql, order)).toMatchObject([
    { kind: "placed", at: placedAt },
    { kind: "cancelled", at: cancelledAt },
    { kind: "strayPayment", amount: 5, actor: "Stripe" },
  ]);
});
