import { integer, pgTable, text } from "drizzle-orm/pg-core";
import { int8, timestamptz } from "./columns";

export const orderEvents = pgTable("order_events", {
  orderId: integer().notNull(),
  id: int8().notNull().generatedAlwaysAsIdentity(),
  kind: text({
    enum: [
      "placed",
      "switchedToCash",
      "paid",
      "shipped",
      "cancelled",
      "refunded",
      "refundFailed",
      "strayPayment",
      "cardTrouble",
      "disputed",
      "disputeWon",
      "disputeLost",
    ],
  }).notNull(),
  at: timestamptz().notNull().defaultNow(),
  amount: int8(),
  note: text().notNull().default(""),
  actor: text().notNull().default(""),
});
