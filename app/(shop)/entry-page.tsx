import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { shopperPage } from "@/app/_handlers/shopper-page";
import { Outcome } from "@/components/outcome";
import { DraftForm } from "@/components/selling/draft-form";
import { DraftLink } from "@/components/selling/draft-link";
import { Field, Notice } from "@/components/selling/form";
import { GuestOrdersLink } from "@/components/selling/guest-orders";
import { PrivatePage } from "@/components/selling/private-page";
import { entryUrl, nextPagePath, parseNextPage } from "@/lib/accounts/next-page";
import { PASSWORD_LENGTH } from "@/lib/accounts/realms";
import { FIELDS } from "@/lib/checkout/messages";
import { hasGuestOrder } from "@/lib/checkout/orders/guest";
import { services } from "@/lib/origin/services";
import { queryParam } from "@/lib/platform/http/query";
import { ACCOUNT } from "@/lib/platform/i18n/account";
import { RECOVERY } from "@/lib/platform/i18n/recovery";
import { pathTo } from "@/lib/routes";

/** What /sign-in and /register share. */
export async function EntryPage({ way }: { way: "signIn" | "register" }): Promise<ReactNode> {
  const { locale, notice, draft, shopper } = await shopperPage("account");
  const next = parseNextPage(queryParam("next"));
  if (shopper.session) redirect(nextPagePath(next, locale));
  const hasGuestOrders = await hasGuestOrder(services().sql, shopper);
  const t = ACCOUNT[locale];
  const isNew = way === "register";
  const other = isNew ? "signIn" : "register";
  const state = { locale, draft };
  return (
    <PrivatePage>
      <DraftForm
        draft="account"
        className="narrow panel stack"
        action={isNew ? "/api/account/register" : "/api/account/sign-in"}
        locale={locale}
        send={{ next }}
      >
        <h1>{t[way]}</h1>
        <p className="muted">{next.startsWith("verify-") ? RECOVERY[locale].signInToVerify : t.why}</p>
        {queryParam("reset") && <Outcome tone="good">{RECOVERY[locale].passwordSet}</Outcome>}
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
    </PrivatePage>
  );
}
