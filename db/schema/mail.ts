import { integer, pgTable, text } from "drizzle-orm/pg-core";
import { int8, timestamptz } from "./columns";
import { CARD_NOTICES } from "./order-events";

export const mail = pgTable("mail", {
  id: integer().primaryKey().generatedAlwaysAsIdentity(),
  kind: text({
    enum: [
      "confirmation",
      "shipped",
      "cancelled",
      "refunded",
      "newOrder",
      ...CARD_NOTICES,
      "verifyEmail",
      "resetPassword",
    ],
  }).notNull(),
  recipient: text(),
  locale: text({ enum: ["en", "vi"] }).notNull(),
  orderId: integer(),
  amount: int8(),
  note: text(),
  token: text(),
  status: text({ enum: ["queued", "sent", "kept", "withheld", "failed"] })
    .notNull()
    .default("queued"),
  queuedAt: timestamptz().notNull().defaultNow(),
  dueAt: timestamptz().notNull().defaultNow(),
  attempts: integer().notNull().default(0),
  error: text().notNull().default(""),
});

export type Mail = typeof mail.$inferSelect;
