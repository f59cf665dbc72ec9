import { isAPIError } from "better-auth/api";
import { getSessionCookie } from "better-auth/cookies";
import { eq, lt } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { NOW, orm } from "@/db/orm";
import { sessions, signInFailures, verifications } from "@/db/schema/auth";
import { rootCause } from "@/lib/platform/http/failure";
import { Problem } from "@/lib/platform/http/problem";
import type { Accounts, Realm } from "./realms";
import { throttled } from "./throttle";

export interface Session {
  id: string;
  expiresAt: Date;
  user: { id: string; name: string; email: string; emailVerified: boolean };
}

interface Credentials {
  email: string;
  password: string;
}

export function hasSessionCookie(realm: Realm, headers: Headers): boolean {
  return Boolean(getSessionCookie(headers, { cookiePrefix: realm }));
}

export async function findSession(accounts: Accounts, realm: Realm, headers: Headers): Promise<Session | null> {
  if (!hasSessionCookie(realm, headers)) return null;
  const found = await accounts.realms[realm].api.getSession({ headers }).catch(rethrowCause);
  return found && { id: found.session.id, expiresAt: found.session.expiresAt, user: found.user };
}

/** Starts a session, and returns the Set-Cookie values that carry it. */
export function signIn(accounts: Accounts, realm: Realm, body: Credentials): Promise<string[]> {
  return throttled(accounts.sql, { realm, email: body.email }, async () => {
    const { api } = accounts.realms[realm];
    const wrong = new Problem(401, `The ${realm === "admin" ? "" : "e-mail address or "}password is wrong.`, {
      reason: "credentials",
    });
    const { headers } = await api.signInEmail({ body, returnHeaders: true }).catch(refuseWith(wrong));
    return headers.getSetCookie();
  });
}

/** Makes a shopper's account and signs it in. */
export function signUp(accounts: Accounts, body: Credentials & { name: string }): Promise<string[]> {
  return throttled(accounts.sql, { realm: "shopper", email: body.email }, async () => {
    const { api } = accounts.realms.shopper;
    const taken = new Problem(409, "There is already an account with this e-mail address.", { reason: "taken" });
    const { headers } = await api.signUpEmail({ body, returnHeaders: true }).catch(refuseWith(taken));
    return headers.getSetCookie();
  });
}

/** Ends the request's session, and returns the Set-Cookie values that forget it. */
export async function signOut(accounts: Accounts, realm: Realm, headers: Headers): Promise<string[]> {
  const session = await findSession(accounts, realm, headers);
  // Better Auth's own sign-out reports success even when its delete fails.
  if (session) await orm(accounts.sql).delete(sessions).where(eq(sessions.id, session.id));
  const { api } = accounts.realms[realm];
  return (await api.signOut({ headers: new Headers(), returnHeaders: true })).headers.getSetCookie();
}

export async function endAllSessions({ sql }: Accounts, userId: string): Promise<void> {
  await orm(sql).delete(sessions).where(eq(sessions.userId, userId));
}

export function refuseWith(problem: Problem): (error: unknown) => never {
  return (error) => rethrowCause(isAPIError(error) && error.statusCode < 500 ? problem : error);
}

/** The outer errors quote a query's parameters, and Next.js would log them: tokens and e-mail addresses. */
export function rethrowCause(error: unknown): never {
  throw rootCause(error);
}

/** Removes what has run out. Nothing depends on its timing: every check compares the time itself. */
export async function sweepSessions(sql: Queryable): Promise<void> {
  await orm(sql).delete(sessions).where(lt(sessions.expiresAt, NOW));
  await orm(sql).delete(verifications).where(lt(verifications.expiresAt, NOW));
  await orm(sql).delete(signInFailures).where(lt(signInFailures.resetsAt, NOW));
}
