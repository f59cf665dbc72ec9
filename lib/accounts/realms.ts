import { createHmac } from "node:crypto";
import { sameSecret } from "@cho-pho/cache/http";
import type { Auth, BetterAuthOptions } from "better-auth";
import { drizzleAdapter } from "better-auth/adapters/drizzle";
import { betterAuth } from "better-auth/minimal";
import type { Sql } from "@/db/client";
import { onlyRow, orm } from "@/db/orm";
import { authSecret, credentials, sessions, users, verifications } from "@/db/schema/auth";
import type { Settings } from "@/lib/platform/settings";
import { endSessionsOfOldPassword } from "./admin-password";
import { mailLinkOptions } from "./mail-links";

/** Each realm has its own cookie and signs it with its own secret, so a session of one is nothing in the other. */
export type Realm = "admin" | "shopper";

export const PASSWORD_LENGTH = { min: 8, max: 1000 };
const SESSION_HOURS: Record<Realm, number> = { admin: 12, shopper: 30 * 24 };

/** What sessions are kept with. */
export interface Accounts {
  sql: Sql;
  /** Better Auth for each realm. Its HTTP handler is never mounted: the shop's own routes call its server API. */
  realms: Record<Realm, Auth>;
  /** Signs the links to orders in mail. */
  linkSecret: string;
}

type AuthSettings = Pick<Settings, "PUBLIC_URL" | "ADMIN_PASSWORD">;

export async function openAccounts(sql: Sql, settings: AuthSettings): Promise<Accounts> {
  const { secret } = onlyRow(await orm(sql).select().from(authSecret));
  await endSessionsOfOldPassword(sql, secret, settings.ADMIN_PASSWORD);
  const open = (realm: Realm): Auth => betterAuth(options(sql, settings, realm, secretFor(secret, settings, realm)));
  const linkSecret = secretFor(secret, settings, "links");
  return { sql, realms: { admin: open("admin"), shopper: open("shopper") }, linkSecret };
}

/** The admin's secret depends on the password, so an origin accepts only the sessions of its own password. */
function secretFor(secret: string, settings: AuthSettings, realm: Realm | "links"): string {
  const purpose = realm === "admin" ? `admin ${settings.ADMIN_PASSWORD ?? ""}` : realm;
  return createHmac("sha256", secret).update(purpose).digest("base64url");
}

function options(sql: Sql, settings: AuthSettings, realm: Realm, secret: string): BetterAuthOptions {
  const verify = async ({ password }: { password: string }): Promise<boolean> =>
    sameSecret(password, settings.ADMIN_PASSWORD);
  const { emailVerification, passwordReset } = mailLinkOptions(sql);
  return {
    baseURL: settings.PUBLIC_URL,
    secret,
    database: drizzleAdapter(orm(sql), {
      provider: "pg",
      schema: { user: users, session: sessions, account: credentials, verification: verifications },
      transaction: true,
    }),
    emailAndPassword: {
      enabled: true,
      minPasswordLength: PASSWORD_LENGTH.min,
      maxPasswordLength: PASSWORD_LENGTH.max,
      ...(realm === "admin" ? { disableSignUp: true, password: { verify } } : passwordReset),
    },
    emailVerification,
    verification: { storeIdentifier: "hashed" },
    // A page cannot set a cookie, so a session's end is fixed when it begins.
    session: { expiresIn: SESSION_HOURS[realm] * 3600, disableSessionRefresh: true },
    // The schema leaves out the columns of OAuth.
    advanced: { cookiePrefix: realm, database: { validateSchema: false } },
    telemetry: { enabled: false },
    // It would log e-mail addresses. Its errors are thrown too, and reported where they are caught.
    logger: { disabled: true },
  };
}
