import type { ReactNode } from "react";
import type { Session } from "@/lib/accounts/sessions";
import { ACCOUNT } from "@/lib/platform/i18n/account";
import type { Locale } from "@/lib/platform/i18n/locale";
import { RECOVERY } from "@/lib/platform/i18n/recovery";
import { pathTo } from "@/lib/routes";
import { PostForm } from "./form";

export interface AddressCheckProps {
  locale: Locale;
  user: Session["user"];
  /** The number of guest orders with the account's address, once that is verified. */
  claimable: number;
}

/** The next step towards an account's guest orders: verifying its address, and then claiming them. */
export function AddressCheck({ locale, user, claimable }: AddressCheckProps): ReactNode {
  const t = RECOVERY[locale];
  if (user.emailVerified && claimable === 0) return null;
  const [action, text, button] = user.emailVerified
    ? ["claim-orders", t.claimable(claimable), t.claimAll]
    : ["verify-email", t.unverified, t.sendLink];
  return (
    <PostForm className="row spread" action={`/api/account/${action}`} locale={locale}>
      <p className="small">{text}</p>
      <button className="button small" type="submit">
        {button}
      </button>
    </PostForm>
  );
}

export function VerifyEmailView(props: AddressCheckProps & { isRefused: boolean; justSent: boolean }): ReactNode {
  const { locale, user, isRefused, justSent } = props;
  const t = RECOVERY[locale];
  return (
    <section className="narrow panel stack">
      <h1>{t.verify}</h1>
      {isRefused ? (
        <p className="notice warn" role="alert">
          {t.verifyRefused(user.email)}
        </p>
      ) : (
        (user.emailVerified || justSent) && (
          <p className="notice good" role="status">
            {(user.emailVerified ? t.verified : t.verifySent)(user.email)}
          </p>
        )
      )}
      <AddressCheck {...props} />
      <a href={pathTo("account", locale)}>{ACCOUNT[locale].account}</a>
    </section>
  );
}
