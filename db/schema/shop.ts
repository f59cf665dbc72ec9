import { boolean, integer, pgTable, real, text } from "drizzle-orm/pg-core";
import { jsonb } from "./columns";

export const shopSettings = pgTable("shop_settings", {
  single: boolean().primaryKey().default(true),
  name: text().notNull().default("My shop"),
  theme: text({ enum: ["plain", "market"] })
    .notNull()
    .default("plain"),
  colour: text(),
  logo: text(),
  logoRatio: real().notNull().default(1),
  icon: text(),
  languages: text({ enum: ["en", "vi"] })
    .array()
    .notNull()
    .default(["en"]),
  showCaching: boolean().notNull().default(false),
  words: jsonb().notNull().default({}),
  timeZone: text(),
  adoptedTimeZone: text(),
});

/** What the sample catalogue sets. */
export const SAMPLE_SETTINGS = {
  name: "Chợ Phố",
  theme: "market",
  languages: ["en", "vi"],
  timeZone: "Asia/Ho_Chi_Minh",
  showCaching: true,
} satisfies typeof shopSettings.$inferInsert;

export const textPages = pgTable("text_pages", {
  id: integer().primaryKey().generatedByDefaultAsIdentity(),
  slug: text().notNull(),
  title: text().notNull(),
  body: text().notNull().default(""),
  titleVi: text().notNull().default(""),
  bodyVi: text().notNull().default(""),
  position: integer().notNull().default(0),
});
