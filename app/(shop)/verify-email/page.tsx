import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { shopperPage } from "@/app/_handlers/shopper-page";
import { Outcome } from "@/components/outcome";
import { AddressCheck } from "@/components/selling/address-check";
import { PrivatePage, privateMetadata } from "@/components/selling/private-page";
import { entryUrl, parseNextPage } from "@/lib/accounts/next-page";
import { verifyAddress } from "@/lib/accounts/recovery";
import { countOrdersByEmail } from "@/lib/checkout/orders/guest";
import { services } from "@/lib/origin/services";
import { queryParam } from "@/lib/platform/http/query";
import { requestContext } from "@/lib/platform/http/request-context";
import { ACCOUNT } from "@/lib/platform/i18n/account";
import { RECOVERY } from "@/lib/platform/i18n/recovery";
import { pathTo } from "@/lib/routes";

export const generateMetadata = privateMetadata((locale) => RECOVERY[locale].verify);

export default async function VerifyEmailPage(): Promise<ReactNode> {
  const { sql, accounts } = services();
  const { locale, shopper } = await shopperPage("account");
  const token = queryParam("token");
  if (!shopper.session) redirect(entryUrl("signIn", locale, parseNextPage(`verify-${token}`)));
  const isRefused = Boolean(token) && !(await verifyAddress(accounts, shopper.session, token));
  if (isRefused) requestContext().status = 400;
  const user = { ...shopper.session.user };
  user.emailVerified ||= Boolean(token) && !isRefused;
  const t = RECOVERY[locale];
  return (
    <PrivatePage>
      <section className="narrow panel stack">
        <h1>{t.verify}</h1>
        {isRefused ? (
          <Outcome tone="warn">{t.verifyRefused(user.email)}</Outcome>
        ) : (
          (user.emailVerified || queryParam("link") === "sent") && (
            <Outcome tone="good">{(user.emailVerified ? t.verified : t.verifySent)(user.email)}</Outcome>
          )
        )}
        <AddressCheck locale={locale} user={user} claimable={await countOrdersByEmail(sql, user)} />
        <a href={pathTo("account", locale)}>{ACCOUNT[locale].account}</a>
      </section>
    </PrivatePage>
  );
}
