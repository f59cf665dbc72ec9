import { type PurgeSettings, parseRedisUrl } from "@cho-pho/cache";
import addressparser from "nodemailer/lib/addressparser";
import { z } from "zod";
import { isTimeZone } from "./i18n/format";

const whole = (min: number, max: number) => {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.string().regex(/^\d+$/, error).transform(Number).pipe(z.number().min(min, error).max(max, error));
};
const url = (...schemes: string[]) =>
  z.string().refine((text) => schemes.some((scheme) => text.startsWith(`${scheme}://`)) && URL.canParse(text), {
    error: `must be a URL that starts with ${schemes.map((scheme) => `${scheme}://`).join(" or ")}`,
  });
const list = (item: z.ZodType<string, string>) =>
  z
    .string()
    .transform((text) => text.split(/[\s,]+/).filter(Boolean))
    .pipe(z.array(item));
const ADDRESS_ERROR = "must be one address, as in shop@example.com or My shop <shop@example.com>";
const mailAddress = z
  .string()
  .transform((text) => addressparser(text, { flatten: true }))
  .pipe(z.tuple([z.object({ name: z.string(), address: z.string().includes("@", ADDRESS_ERROR) })], ADDRESS_ERROR))
  .transform(([mailbox]) => mailbox);

function isRedisUrl(text: string): boolean {
  try {
    return Boolean(parseRedisUrl(text));
  } catch {
    return false;
  }
}

export const LOCAL_PROXIES = ["127.0.0.1", "::1"];

/** Every setting, under the name of its environment variable. `.env.example` explains them. */
const schema = z.object({
  PORT: whole(1, 65_535).default(3000),
  HOST: z.string().default("127.0.0.1"),
  PUBLIC_URL: url("http", "https")
    .transform((text) => new URL(text))
    .refine(({ href, origin }) => href === `${origin}/`, "must have no path, query or user")
    .transform(({ origin }) => origin)
    .optional(),
  DATA_DIR: z.string().default(".data"),
  DATABASE_URL: url("postgres", "postgresql").optional(),
  REDIS_URL: z
    .string()
    .refine(isRedisUrl, "must be a redis://, rediss://, redis+sentinel:// or redis+cluster:// URL")
    .optional(),
  EDGE: z.enum(["embedded", "varnish"], "must be embedded or varnish").default("embedded"),
  ORIGINS: whole(1, 64).default(1),
  ORIGIN_URLS: list(url("http", "https")).optional(),
  EDGE_URL: url("http", "https").optional(),
  EDGE_HOST: z.string().optional(),
  EDGE_MEMORY_MB: whole(16, 1_048_576).default(1024),
  CACHE_MEMORY_MB: whole(0, 1_048_576).default(128),
  PAGE_MEMORY_MB: whole(0, 1_048_576).default(192),
  ADMIN_PASSWORD: z.string().optional(),
  ADMIN_TOKEN: z.string().optional(),
  PURGE_URLS: list(url("http", "https")).optional(),
  PURGE_TOKEN: z.string().optional(),
  CDN_API_TOKEN: z.string().optional(),
  TRUSTED_PROXIES: list(
    z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()], "must list addresses or CIDR ranges"),
  ).default(LOCAL_PROXIES),
  PICTURE_HOSTS: list(
    z
      .string()
      .toLowerCase()
      .regex(
        /^([\w.-]+|\[[\da-f:]+\])(:\d+)?$|^[\da-f:]+$/,
        "must list host names or addresses, with or without a port",
      ),
  ).default([]),
  PAGE_TTL: whole(0, 86_400).default(60),
  PAGE_SWR: whole(0, 86_400).default(30),
  PRICE_POLL: whole(0, 86_400).default(5),
  CATALOG_SIZE: whole(0, 5_000_000).default(48_000),
  SHOP_CURRENCY: z
    .string()
    .toUpperCase()
    .refine((code) => Intl.supportedValuesOf("currency").includes(code), "must be an ISO 4217 code, such as USD")
    .optional(),
  SHOP_TIME_ZONE: z.string().refine(isTimeZone, "must be an IANA time zone").optional(),
  SMTP_URL: url("smtp", "smtps").optional(),
  MAIL_FROM: mailAddress.optional(),
  MAIL_TO: mailAddress.optional(),
  STRIPE_SECRET_KEY: z.string().optional(),
  STRIPE_WEBHOOK_SECRET: z.string().optional(),
  STRIPE_API_URL: url("http", "https").optional(),
  LOG_LEVEL: z
    .enum(["debug", "info", "warn", "error", "silent"], "must be debug, info, warn, error or silent")
    .default("info"),
});

export const SETTING_NAMES: string[] = Object.keys(schema.shape);

export type Settings = z.output<typeof schema> & { PUBLIC_URL: string };

/** Parses the environment. A bad setting throws one line that names it, and never its value: it may be a secret. */
export function readSettings(env: Record<string, string | undefined> = process.env): Settings {
  const parsed = schema.safeParse(Object.fromEntries(Object.entries(env).filter(([, value]) => value)));
  if (!parsed.success) {
    throw new Error(parsed.error.issues.map(({ path, message }) => `${String(path[0])} ${message}`).join("; "));
  }
  if (parsed.data.SMTP_URL && !parsed.data.MAIL_FROM) throw new Error("MAIL_FROM must be set together with SMTP_URL");
  return { ...parsed.data, PUBLIC_URL: parsed.data.PUBLIC_URL ?? localUrl(parsed.data) };
}

/** Where a server that listens on HOST and PORT is found from its own machine. */
export function localUrl({ HOST, PORT }: Pick<Settings, "HOST" | "PORT">): string {
  const host = ["0.0.0.0", "::"].includes(HOST) ? "localhost" : HOST.includes(":") ? `[${HOST}]` : HOST;
  return new URL(`http://${host}:${PORT}`).origin;
}

export type EdgeSettings = Pick<Settings, "PURGE_URLS" | "PURGE_TOKEN" | "CDN_API_TOKEN">;

export function purgeSettings({ PURGE_URLS, PURGE_TOKEN, CDN_API_TOKEN }: EdgeSettings): PurgeSettings {
  return { urls: PURGE_URLS, token: PURGE_TOKEN, cdnToken: CDN_API_TOKEN };
}
