import type { ReactNode } from "react";
import { entryUrl, type NextPage } from "@/lib/accounts/next-page";
import { PASSWORD_LENGTH } from "@/lib/accounts/realms";
import { FIELDS } from "@/lib/checkout/messages";
import { ACCOUNT } from "@/lib/platform/i18n/account";
import { RECOVERY } from "@/lib/platform/i18n/recovery";
import { pathTo } from "@/lib/routes";
import { DraftForm } from "./draft-form";
import { DraftLink } from "./draft-link";
import { Field, Notice } from "./form";
import { GuestOrdersLink } from "./guest-orders";
import type { ShopperPage } from "./shopper-page";

interface Props extends ShopperPage {
  way: "signIn" | "register";
  /** The page that asked for the sign-in. */
  next: NextPage;
  hasGuestOrders: boolean;
  /** The shopper has just set a new password. */
  justReset: boolean;
}

/** Signing in and registering. */
export function EntryView(props: Props): ReactNode {
  const { way, locale, notice, draft, next, shopper, hasGuestOrders, justReset } = props;
  const t = ACCOUNT[locale];
  const isNew = way === "register";
  const other = isNew ? "signIn" : "register";
  const state = { locale, draft };
  return (
    <DraftForm
      draft="account"
      className="narrow panel stack"
      action={isNew ? "/api/account/register" : "/api/account/sign-in"}
      locale={locale}
      send={{ next }}
    >
      <h1>{t[way]}</h1>
      <p className="muted">{next.startsWith("verify-") ? RECOVERY[locale].signInToVerify : t.why}</p>
      {justReset && (
        <p className="notice good" role="status">
          {RECOVERY[locale].passwordSet}
        </p>
      )}
      <Notice locale={locale} reason={notice ?? (shopper.sessionEnded ? "signedOut" : undefined)} />
      {isNew && <Field {...state} name="name" autoComplete="name" />}
      <Field {...state} name="email" type="email" autoComplete="email" />
      <Field
        {...state}
        name="password"
        type="password"
        autoComplete={isNew ? "new-password" : "current-password"}
        {...(isNew && { minLength: PASSWORD_LENGTH.min, placeholder: FIELDS[locale].password.error })}
      />
      <button className="button primary" type="submit">
        {t[way]}
      </button>
      <p className="small">
        {t.instead[way]} <DraftLink href={entryUrl(other, locale, next)}>{t[other]}</DraftLink>
      </p>
      {!isNew && (
        <p className="small">
          <DraftLink href={pathTo("resetPassword", locale)}>{RECOVERY[locale].forgot}</DraftLink>
        </p>
      )}
      {hasGuestOrders && <GuestOrdersLink locale={locale} />}
    </DraftForm>
  );
}
