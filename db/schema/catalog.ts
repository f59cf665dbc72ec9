import { bigint, boolean, customType, integer, pgTable, text, timestamp } from "drizzle-orm/pg-core";

const bytea = customType<{ data: Buffer }>({ dataType: () => "bytea" });

export const assets = pgTable("assets", {
  path: text().primaryKey(),
  contentType: text().notNull(),
  body: bytea().notNull(),
  usedAt: timestamp({ withTimezone: true }).notNull().defaultNow(),
});

export const pictures = pgTable("pictures", {
  id: integer().primaryKey().generatedByDefaultAsIdentity(),
  small: text().notNull(),
  large: text().notNull(),
});

export const categories = pgTable("categories", {
  id: integer().primaryKey().generatedByDefaultAsIdentity(),
  slug: text().notNull(),
  name: text().notNull(),
  nameVi: text().notNull(),
  pictureId: integer().notNull(),
});

export const products = pgTable("products", {
  id: integer().primaryKey().generatedByDefaultAsIdentity(),
  sku: text().notNull(),
  name: text().notNull(),
  description: text().notNull().default(""),
  descriptionVi: text().notNull().default(""),
  categoryId: integer().notNull(),
  pictureId: integer(),
  price: bigint({ mode: "number" }).notNull(),
  stock: integer().notNull().default(0),
  archived: boolean().notNull().default(false),
  createdAt: timestamp({ withTimezone: true }).notNull().defaultNow(),
});

export const salePrices = pgTable("sale_prices", {
  id: bigint({ mode: "number" }).primaryKey().generatedAlwaysAsIdentity(),
  productId: integer().notNull(),
  price: bigint({ mode: "number" }).notNull(),
  startsAt: timestamp({ withTimezone: true }).notNull(),
  endsAt: timestamp({ withTimezone: true }).notNull(),
  jobId: integer(),
});
