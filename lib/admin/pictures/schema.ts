import { integer, pgTable, text } from "drizzle-orm/pg-core";
import { timestamptz } from "@/db/schema/columns";

export const pictureSources = pgTable("picture_sources", {
  id: integer().primaryKey().generatedByDefaultAsIdentity(),
  url: text().notNull(),
  pictureId: integer(),
  dueAt: timestamptz().defaultNow(),
  attempts: integer().notNull().default(0),
  error: text(),
});

export const wantedPictures = pgTable("wanted_pictures", {
  sourceId: integer().notNull(),
  groupId: integer(),
  position: integer(),
  alt: text().notNull().default(""),
  productId: integer(),
});
