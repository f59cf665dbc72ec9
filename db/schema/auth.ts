import { boolean, cidr, integer, pgTable, text } from "drizzle-orm/pg-core";
import { timestamptz } from "./columns";

const timestamps = {
  createdAt: timestamptz().notNull().defaultNow(),
  updatedAt: timestamptz().notNull().defaultNow(),
};

export const users = pgTable("users", {
  id: text().primaryKey(),
  name: text().notNull(),
  email: text().notNull(),
  emailVerified: boolean().notNull().default(false),
  image: text(),
  ...timestamps,
});

export const sessions = pgTable("sessions", {
  id: text().primaryKey(),
  userId: text().notNull(),
  token: text().notNull(),
  expiresAt: timestamptz().notNull(),
  ipAddress: text(),
  userAgent: text(),
  ...timestamps,
});

export const credentials = pgTable("credentials", {
  id: text().primaryKey(),
  userId: text().notNull(),
  accountId: text().notNull(),
  providerId: text().notNull(),
  password: text(),
  ...timestamps,
});

export const verifications = pgTable("verifications", {
  id: text().primaryKey(),
  identifier: text().notNull(),
  value: text().notNull(),
  expiresAt: timestamptz().notNull(),
  ...timestamps,
});

/** One row, which the migration makes. */
export const authSecret = pgTable("auth_secret", {
  single: boolean().primaryKey(),
  secret: text().notNull(),
  adminPasswordHash: text(),
});

export const signInFailures = pgTable("sign_in_failures", {
  /** A realm, or a realm and the hash of an account's e-mail address. */
  counter: text("realm").notNull(),
  network: cidr().notNull(),
  failures: integer().notNull().default(1),
  resetsAt: timestamptz().notNull(),
});
