import type { ReactNode } from "react";
import { shopperPage } from "@/app/_handlers/shopper-page";
import { Outcome } from "@/components/outcome";
import { Field, Notice, PostForm } from "@/components/selling/form";
import { PrivatePage, privateMetadata } from "@/components/selling/private-page";
import type { ShopperPage } from "@/components/selling/shopper-page";
import { PASSWORD_LENGTH } from "@/lib/accounts/realms";
import { FIELDS } from "@/lib/checkout/messages";
import { queryParam } from "@/lib/platform/http/query";
import { ACCOUNT } from "@/lib/platform/i18n/account";
import { RECOVERY } from "@/lib/platform/i18n/recovery";
import { pathTo } from "@/lib/routes";

export const generateMetadata = privateMetadata((locale) => RECOVERY[locale].reset);

export default async function ResetPasswordPage(): Promise<ReactNode> {
  const page = await shopperPage("account");
  const token = queryParam("token");
  return (
    <PrivatePage>
      {token ? <NewPasswordView {...page} token={token} /> : <ForgotPasswordView {...page} link={queryParam("link")} />}
    </PrivatePage>
  );
}

/** Asks for a link. `link` says what became of the last one: `sent` or `expired`. */
function ForgotPasswordView({ locale, notice, draft, link }: ShopperPage & { link: string }): ReactNode {
  const t = RECOVERY[locale];
  return (
    <PostForm className="narrow panel stack" action="/api/account/forgot-password" locale={locale}>
      <h1>{t.reset}</h1>
      <p className="muted">{t.forgotText}</p>
      <Notice locale={locale} reason={notice} />
      {link === "sent" && <Outcome tone="good">{t.resetSent}</Outcome>}
      {link === "expired" && <Outcome tone="warn">{t.resetExpired}</Outcome>}
      <Field locale={locale} draft={draft} name="email" type="email" autoComplete="email" />
      <button className="button primary" type="submit">
        {t.sendLink}
      </button>
      <a className="small" href={pathTo("signIn", locale)}>
        {ACCOUNT[locale].signIn}
      </a>
    </PostForm>
  );
}

function NewPasswordView({ locale, notice, token }: ShopperPage & { token: string }): ReactNode {
  const t = RECOVERY[locale];
  return (
    <PostForm className="narrow panel stack" action="/api/account/reset-password" locale={locale} send={{ token }}>
      <h1>{t.reset}</h1>
      <p className="muted">{t.newPasswordText}</p>
      <Notice locale={locale} reason={notice} />
      <Field
        locale={locale}
        draft={{ values: {}, invalid: notice ? ["password"] : [] }}
        name="password"
        type="password"
        autoComplete="new-password"
        minLength={PASSWORD_LENGTH.min}
        placeholder={FIELDS[locale].password.error}
      />
      <button className="button primary" type="submit">
        {t.setPassword}
      </button>
    </PostForm>
  );
}
