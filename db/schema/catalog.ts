import { boolean, integer, pgTable, text } from "drizzle-orm/pg-core";
import { bytea, int8, timestamptz } from "./columns";

export const assets = pgTable("assets", {
  path: text().primaryKey(),
  contentType: text().notNull(),
  body: bytea().notNull(),
  usedAt: timestamptz().notNull().defaultNow(),
});

export const pictures = pgTable("pictures", {
  id: integer().primaryKey().generatedByDefaultAsIdentity(),
  small: text().notNull(),
  large: text().notNull(),
});

/** The neutral picture of a category that has none, and so of its products that have none. */
export const PLACEHOLDER_PICTURE_ID = 0;

export const categories = pgTable("categories", {
  id: integer().primaryKey().generatedByDefaultAsIdentity(),
  slug: text().notNull(),
  name: text().notNull(),
  nameVi: text().notNull().default(""),
  pictureId: integer().notNull().default(PLACEHOLDER_PICTURE_ID),
  position: integer(),
});

export const productGroups = pgTable("product_groups", {
  id: integer().primaryKey().generatedByDefaultAsIdentity(),
  slug: text().notNull(),
  name: text().notNull(),
  nameEn: text().notNull().default(""),
  optionNames: text().array().notNull().default([]),
});

export const formerSlugs = pgTable("former_slugs", {
  owner: text().notNull(),
  slug: text().notNull(),
  id: integer().notNull(),
});

export const groupPictures = pgTable("group_pictures", {
  groupId: integer().notNull(),
  position: integer().notNull(),
  pictureId: integer().notNull(),
  alt: text().notNull().default(""),
});

export const products = pgTable("products", {
  id: integer().primaryKey().generatedByDefaultAsIdentity(),
  sku: text().notNull(),
  name: text().notNull(),
  description: text().notNull().default(""),
  descriptionVi: text().notNull().default(""),
  categoryId: integer().notNull(),
  pictureId: integer(),
  price: int8().notNull(),
  stock: integer().default(0),
  archived: boolean().notNull().default(false),
  createdAt: timestamptz().notNull().defaultNow(),
  groupId: integer(),
  options: text().array().notNull().default([]),
  position: integer().notNull().default(0),
  nameEn: text().notNull().default(""),
  archivedAlone: boolean().notNull().default(false),
});

export const salePrices = pgTable("sale_prices", {
  id: int8().primaryKey().generatedAlwaysAsIdentity(),
  productId: integer().notNull(),
  price: int8().notNull(),
  startsAt: timestamptz().notNull(),
  endsAt: timestamptz().notNull(),
  jobId: integer(),
});

/** Has a row once the sample catalogue has been loaded. */
export const catalogSeeded = pgTable("catalog_seeded", { single: boolean().primaryKey().default(true) });

/** The names and pictures that social images were once drawn from. Triggers write it. */
export const socialImageHistory = pgTable("former_looks", {
  subject: text().notNull(),
  name: text().notNull(),
  pictureId: integer().notNull(),
  replacedAt: timestamptz().notNull().defaultNow(),
});

/** What listings and search read of each product. Triggers write it. */
export const productIndex = pgTable("product_index", {
  id: integer().primaryKey(),
  categoryId: integer().notNull(),
  price: int8().notNull(),
  createdAt: timestamptz().notNull(),
  archived: boolean().notNull(),
  inStock: boolean().notNull(),
  groupId: integer(),
  sku: text().notNull(),
  name: text().notNull(),
  gist: text().notNull(),
  nameAccented: text().notNull(),
  gistAccented: text().notNull(),
  nameEn: text(),
});

export const searchWords = pgTable("search_words", {
  word: text().notNull(),
  spelling: text().notNull().default(""),
  accents: text().notNull().default(""),
});
