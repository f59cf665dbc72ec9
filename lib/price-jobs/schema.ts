import { integer, pgTable, text } from "drizzle-orm/pg-core";
import { int8, jsonb, timestamptz } from "@/db/schema/columns";
import type { Job, Rule, Skipped } from "./types";

export const priceJobs = pgTable("price_jobs", {
  id: integer().primaryKey().generatedAlwaysAsIdentity(),
  description: text().notNull(),
  status: text().$type<Job["status"]>().notNull(),
  rule: jsonb().$type<Rule>(),
  undoes: integer(),
  createdBy: text().notNull(),
  cancelledBy: text(),
  idempotencyKey: text(),
  requestHash: text(),
  createdAt: timestamptz().notNull().defaultNow(),
  runAt: timestamptz().notNull(),
  startsAt: timestamptz().notNull(),
  endsAt: timestamptz(),
  finishedAt: timestamptz(),
  total: integer().notNull(),
  done: integer().notNull(),
  cursor: integer().notNull().default(0),
  skipped: jsonb().$type<Skipped[]>().notNull(),
  skippedCount: integer().notNull(),
  error: text(),
  keysInvalidated: integer().notNull().default(0),
  tagsPurged: text().array().notNull().default([]),
  freshAfterMs: integer(),
});

export const priceJobItems = pgTable("price_job_items", {
  jobId: integer().notNull(),
  productId: integer().notNull(),
  price: int8(),
  expectedPrice: int8(),
});

export const replacedSales = pgTable("replaced_sales", {
  replacedBy: integer().notNull(),
  saleId: int8().notNull(),
  productId: integer().notNull(),
  price: int8().notNull(),
  startsAt: timestamptz().notNull(),
  endsAt: timestamptz().notNull(),
  jobId: integer(),
});

export const saleChanges = pgTable("sale_changes", {
  jobId: integer().notNull(),
  productId: integer().notNull(),
  kind: text().notNull(),
  oldPrice: int8().notNull(),
  newPrice: int8().notNull(),
});

export const priceHistory = pgTable("price_history", {
  productId: integer().notNull(),
  oldPrice: int8().notNull(),
  newPrice: int8().notNull(),
  changedAt: timestamptz().notNull(),
  jobId: integer(),
});
