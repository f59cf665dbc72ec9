import { integer, pgTable, text } from "drizzle-orm/pg-core";
import { json, timestamptz } from "@/db/schema/columns";
import type { ExperimentName } from "./model/catalogue";
import type { Progress, Result } from "./model/result";

export const labRuns = pgTable("lab_runs", {
  id: integer().primaryKey().generatedAlwaysAsIdentity(),
  experiment: text().$type<ExperimentName>().notNull(),
  parameters: json().$type<Record<string, number>>().notNull(),
  status: text().$type<"queued" | "running" | "done" | "failed" | "cancelled">().notNull().default("queued"),
  progress: json().$type<Progress>(),
  result: json().$type<Result>(),
  error: text(),
  createdAt: timestamptz().notNull().defaultNow(),
  seenAt: timestamptz().notNull().defaultNow(),
});
