import { boolean, integer, pgTable, text, uuid } from "drizzle-orm/pg-core";
import { expr } from "@/db/orm";
import { jsonb, timestamptz } from "@/db/schema/columns";
import type { Sample } from "./samples";

export const dashboardSamples = pgTable("dashboard_samples", {
  takenAt: timestamptz().notNull().default(expr`clock_timestamp()`),
  origin: uuid().notNull(),
  reading: jsonb().$type<Sample["reading"]>().notNull(),
});

export const shopperTraffic = pgTable("shopper_traffic", {
  onlyRow: boolean().primaryKey().default(true),
  rate: integer().notNull(),
  paths: text().array().notNull(),
  endsAt: timestamptz().notNull(),
  nextSecond: timestamptz().notNull().defaultNow(),
  views: integer().notNull().default(0),
  failures: integer().notNull().default(0),
});
