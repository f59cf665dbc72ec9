import { integer, pgTable, text } from "drizzle-orm/pg-core";
import { int8, timestamptz } from "./columns";

/** The events that the shop is told of by a mail of the same kind. */
export const CARD_NOTICES = [
  "refundFailed",
  "strayPayment",
  "cardTrouble",
  "disputed",
  "disputeWon",
  "disputeLost",
] as const;

export const orderEvents = pgTable("order_events", {
  orderId: integer().notNull(),
  id: int8().notNull().generatedAlwaysAsIdentity(),
  kind: text({
    enum: ["placed", "switchedToCash", "paid", "corrected", "shipped", "cancelled", "refunded", ...CARD_NOTICES],
  }).notNull(),
  at: timestamptz().notNull().defaultNow(),
  amount: int8(),
  note: text().notNull().default(""),
  actor: text().notNull().default(""),
});
