import { sql } from "drizzle-orm";
import { integer, pgTable, text } from "drizzle-orm/pg-core";
import { int8, timestamptz } from "./columns";

const delivery = { name: text().notNull(), phone: text().notNull(), address: text().notNull() };

export const carts = pgTable("carts", {
  owner: text().primaryKey(),
  expiresAt: timestamptz().notNull(),
});

export const cartLines = pgTable("cart_lines", {
  owner: text().notNull(),
  productId: integer().notNull(),
  quantity: integer().notNull(),
  name: text().notNull(),
  seenPrice: int8().notNull(),
  addedAt: timestamptz().notNull().defaultNow(),
  lastTap: text(),
  lastTapAt: timestamptz(),
});

export const orders = pgTable("orders", {
  id: integer().primaryKey().generatedAlwaysAsIdentity(),
  owner: text().notNull(),
  idempotencyKey: text().notNull(),
  ...delivery,
  total: int8().notNull(),
  placedAt: timestamptz().notNull().default(sql`statement_timestamp()`),
  cancelledAt: timestamptz(),
});

export const orderLines = pgTable("order_lines", {
  orderId: integer().notNull(),
  position: integer().notNull(),
  productId: integer().notNull(),
  sku: text().notNull(),
  name: text().notNull(),
  quantity: integer().notNull(),
  price: int8().notNull(),
});

export const addresses = pgTable("addresses", { userId: text().primaryKey(), ...delivery });
