import { bigint, customType, timestamp } from "drizzle-orm/pg-core";

export const timestamptz = () => timestamp({ withTimezone: true });

/** Read as a number: all of ours fit. */
export const int8 = () => bigint({ mode: "number" });

export const bytea = customType<{ data: Buffer }>({ dataType: () => "bytea" });

// postgres.js encodes JSON itself, so Drizzle's own JSON columns would encode it twice.
export const json = customType<{ data: unknown }>({ dataType: () => "json" });
export const jsonb = customType<{ data: unknown }>({ dataType: () => "jsonb" });
