import { boolean, pgTable, text } from "drizzle-orm/pg-core";

export const shopCurrency = pgTable("shop_currency", {
  single: boolean().primaryKey().default(true),
  code: text().notNull(),
});
