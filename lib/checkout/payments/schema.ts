import { boolean, integer, pgTable, text, uuid } from "drizzle-orm/pg-core";
import { expr } from "@/db/orm";
import { int8, jsonb, timestamptz } from "@/db/schema/columns";

/** Units by product id. */
export type Quantities = Record<number, number>;

export const cardPayments = pgTable("card_payments", {
  orderId: integer().primaryKey(),
  reference: uuid().notNull().defaultRandom(),
  status: text({ enum: ["waiting", "paid", "closed"] })
    .notNull()
    .default("waiting"),
  sessionId: text(),
  url: text(),
  paymentIntent: text(),
  wantsCash: boolean().notNull().default(false),
  heldUntil: timestamptz().notNull(),
  checkAt: timestamptz(),
  trouble: text().notNull().default(""),
});

export const refunds = pgTable("refunds", {
  id: uuid().primaryKey().defaultRandom(),
  orderId: integer(),
  idempotencyKey: text().notNull(),
  request: text().notNull().default(""),
  amount: int8().notNull(),
  restocked: integer().notNull().default(0),
  actor: text().notNull().default("Stripe"),
  paymentIntent: text(),
  stray: boolean().notNull().default(false),
  status: text({ enum: ["pending", "succeeded", "failed"] }).notNull(),
  stripeId: text(),
  failure: text().notNull().default(""),
  attempts: integer().notNull().default(0),
  sendAt: timestamptz().notNull().defaultNow(),
  createdAt: timestamptz().notNull().defaultNow(),
  lines: jsonb().$type<Quantities>().notNull().default(expr`'{}'`),
  worth: int8().notNull().default(0),
  restock: jsonb().$type<Quantities>().notNull().default(expr`'{}'`),
  replaced: boolean().notNull().default(false),
  announced: boolean().notNull().default(false),
  keyVersion: integer().notNull().default(0),
});

export const disputes = pgTable("disputes", {
  id: text().primaryKey(),
  paymentIntent: text().notNull(),
  state: text({ enum: ["open", "lost", "won"] }).notNull(),
});

export type CardPayment = typeof cardPayments.$inferSelect;
export type Refund = typeof refunds.$inferSelect;
export type NewRefund = typeof refunds.$inferInsert;
