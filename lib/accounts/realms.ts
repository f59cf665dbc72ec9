import { createHmac } from "node:crypto";
import type { Auth, BetterAuthOptions } from "better-auth";
import { drizzleAdapter } from "better-auth/adapters/drizzle";
import { betterAuth } from "better-auth/minimal";
import { credentials, sessions, users } from "@/db/schema/auth";
import { perShop, type Shop } from "@/lib/origin/services";
import { sameSecret } from "./same-secret";

/** Each realm has its own cookie and signs it with its own secret, so a session of one is nothing in the other. */
export type Realm = "admin" | "shopper";

export const PASSWORD_LENGTH = { min: 8, max: 1000 };
const SESSION_HOURS: Record<Realm, number> = { admin: 12, shopper: 30 * 24 };

const made = perShop("auth realms", (): Partial<Record<Realm, Auth>> => ({}));

/** Better Auth for a realm. Its HTTP handler is never mounted: the shop's own routes call its server API. */
export async function authFor(shop: Shop, realm: Realm): Promise<Auth> {
  made(shop)[realm] ??= betterAuth(options(shop, realm, await secretFor(shop, realm)));
  return made(shop)[realm] as Auth;
}

/** The admin's secret depends on the password, so an origin accepts only the sessions of its own password. */
async function secretFor({ sql, settings }: Shop, realm: Realm): Promise<string> {
  const [{ secret }] = await sql<[{ secret: string }]>`SELECT secret FROM auth_secret`;
  const purpose = realm === "admin" ? `admin ${settings.ADMIN_PASSWORD ?? ""}` : realm;
  return createHmac("sha256", secret).update(purpose).digest("base64url");
}

function options({ orm, settings }: Shop, realm: Realm, secret: string): BetterAuthOptions {
  const verify = async ({ password }: { password: string }): Promise<boolean> =>
    sameSecret(password, settings.ADMIN_PASSWORD);
  return {
    baseURL: settings.PUBLIC_URL,
    secret,
    database: drizzleAdapter(orm, {
      provider: "pg",
      schema: { user: users, session: sessions, account: credentials },
      transaction: true,
    }),
    emailAndPassword: {
      enabled: true,
      minPasswordLength: PASSWORD_LENGTH.min,
      maxPasswordLength: PASSWORD_LENGTH.max,
      ...(realm === "admin" && { disableSignUp: true, password: { verify } }),
    },
    // A page cannot set a cookie, so a session's end is fixed when it begins.
    session: { expiresIn: SESSION_HOURS[realm] * 3600, disableSessionRefresh: true },
    // The schema leaves out the tables and columns of OAuth and e-mail verification.
    advanced: { cookiePrefix: realm, database: { validateSchema: false } },
    telemetry: { enabled: false },
    // It would log e-mail addresses. Its errors are thrown too, and reported where they are caught.
    logger: { disabled: true },
  };
}
