import type { ReactNode } from "react";
import type { Session } from "@/lib/accounts/sessions";
import type { Locale } from "@/lib/platform/i18n/locale";
import { RECOVERY } from "@/lib/platform/i18n/recovery";
import { PostForm } from "./form";

interface Props {
  locale: Locale;
  user: Session["user"];
  /** The number of guest orders with the account's address, once that is verified. */
  claimable: number;
}

/** The next step towards an account's guest orders: verifying its address, and then claiming them. */
export function AddressCheck({ locale, user, claimable }: Props): ReactNode {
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
