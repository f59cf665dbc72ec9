import { boolean, integer, pgTable, text } from "drizzle-orm/pg-core";
import { jsonb, timestamptz } from "@/db/schema/columns";
import type { Remark } from "@/lib/spreadsheets/report";
import type { Kept } from "./types";

export const catalogImports = pgTable("catalog_imports", {
  id: integer().primaryKey().generatedAlwaysAsIdentity(),
  name: text().notNull(),
  status: text().$type<"running" | "done" | "failed">().notNull(),
  createdBy: text().notNull(),
  createdAt: timestamptz().notNull().defaultNow(),
  total: integer().notNull().default(0),
  done: integer().notNull().default(0),
  created: integer().notNull().default(0),
  updated: integer().notNull().default(0),
  unchanged: integer().notNull().default(0),
  skipped: jsonb().$type<Remark[]>().notNull().default([]),
  skippedCount: integer().notNull().default(0),
  error: text(),
  undoneBy: text(),
  kept: jsonb().$type<Kept[]>().notNull().default([]),
  keptCount: integer().notNull().default(0),
});

const batchColumns = () => ({
  importId: integer().notNull(),
  number: integer().notNull(),
  variants: integer().notNull(),
  changes: text().notNull(),
});

export const catalogImportBatches = pgTable("catalog_import_batches", batchColumns());

export const catalogImportChanges = pgTable("catalog_import_changes", {
  ...batchColumns(),
  due: boolean().notNull().default(false),
});
