import { verifyJWT } from "better-auth/crypto";
import { Problem } from "@/lib/platform/http/problem";
import type { Locale } from "@/lib/platform/i18n/locale";
import { pathTo } from "@/lib/routes";
import type { Accounts } from "./realms";
import { refuseWith, rethrowCause, type Session } from "./sessions";
import { countAttempt } from "./throttle";

/** Mails a link that proves the address of the account that `headers` are signed in to. */
export async function sendAddressCheck(
  { realms }: Accounts,
  { user: { email, emailVerified } }: Session,
  headers: Headers,
  locale: Locale,
): Promise<void> {
  if (emailVerified) return;
  const body = { email, callbackURL: pathTo("verifyEmail", locale) };
  await realms.shopper.api.sendVerificationEmail({ body, headers }).catch(rethrowCause);
}

/**
 * Whether the link was good. It works only in its own account's session. Otherwise someone could register another's
 * address, wait for its owner or a mail scanner to follow the link, and then claim the owner's guest orders.
 */
export async function verifyAddress(
  { realms: { shopper } }: Accounts,
  session: Session,
  token: string,
): Promise<boolean> {
  const claims = await verifyJWT<{ email: string }>(token, (await shopper.$context).secret);
  if (claims?.email !== session.user.email) return false;
  await shopper.api.verifyEmail({ query: { token } }).catch(rethrowCause);
  return true;
}

/** Mails a link if the address has an account, and answers the same if it has none. */
export async function requestPasswordReset({ sql, realms }: Accounts, email: string, locale: Locale): Promise<void> {
  await countAttempt(sql, { realm: "reset", email });
  const body = { email, redirectTo: pathTo("resetPassword", locale) };
  await realms.shopper.api.requestPasswordReset({ body }).catch(rethrowCause);
}

/** Sets the password, and ends every session of the account. */
export async function resetPassword({ realms }: Accounts, token: string, newPassword: string): Promise<void> {
  const spent = new Problem(400, "This link has expired, or has been used.", { link: "expired" });
  await realms.shopper.api.resetPassword({ body: { token, newPassword } }).catch(refuseWith(spent));
}
