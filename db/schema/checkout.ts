import { sql } from "drizzle-orm";
import { boolean, integer, numeric, pgTable, text } from "drizzle-orm/pg-core";
import { int8, jsonb, timestamptz } from "./columns";

const delivery = {
  name: text().notNull(),
  phone: text().notNull(),
  address: text().notNull(),
  email: text().notNull().default(""),
  country: text().notNull().default(""),
  postcode: text().notNull().default(""),
};

export const carts = pgTable("carts", {
  owner: text().primaryKey(),
  expiresAt: timestamptz().notNull(),
  discountCode: text().notNull().default(""),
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
  locale: text({ enum: ["en", "vi"] })
    .notNull()
    .default("en"),
  discount: int8().notNull().default(0),
  discountCode: text().notNull().default(""),
  emailCorrected: boolean().notNull().default(false),
  shippingMethod: text().notNull().default(""),
  shipping: int8().notNull().default(0),
  tax: int8().notNull().default(0),
  taxRate: integer().notNull().default(0),
  taxIncluded: boolean().notNull().default(true),
  payment: text({ enum: ["cash", "card"] })
    .notNull()
    .default("cash"),
  paidAt: timestamptz(),
  refunded: int8().notNull().default(0),
  shippedAt: timestamptz(),
  tracking: text().notNull().default(""),
  dispute: text({ enum: ["open", "lost", "won"] }),
});

export const orderLines = pgTable("order_lines", {
  orderId: integer().notNull(),
  position: integer().notNull(),
  productId: integer().notNull(),
  sku: text().notNull(),
  name: text().notNull(),
  nameEn: text().notNull().default(""),
  quantity: integer().notNull(),
  price: int8().notNull(),
  options: text().notNull().default(""),
  restocked: integer().notNull().default(0),
  discount: int8().notNull().default(0),
});

export const discounts = pgTable("discounts", {
  id: integer().primaryKey().generatedAlwaysAsIdentity(),
  code: text().notNull(),
  percent: numeric({ mode: "number" }),
  amount: int8(),
  freeShipping: boolean().notNull().default(false),
  minTotal: int8(),
  categoryIds: integer().array(),
  startsAt: timestamptz(),
  endsAt: timestamptz(),
  maxUses: integer(),
  oncePerShopper: boolean().notNull().default(false),
});

export const addresses = pgTable("addresses", { userId: text().primaryKey(), ...delivery });

export const deliveryZones = pgTable("delivery_zones", {
  position: integer().primaryKey(),
  name: text().notNull(),
  countries: text().array().notNull(),
  methods: jsonb().notNull(),
  taxRate: integer().notNull(),
  taxIncluded: boolean().notNull(),
  needsPostcode: boolean().notNull(),
  needsEmail: boolean().notNull(),
});
