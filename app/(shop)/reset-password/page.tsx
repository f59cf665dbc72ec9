import type { Metadata } from "next";
import type { ReactNode } from "react";
import { shopperPage } from "@/app/_handlers/shopper-page";
import { ForgotPasswordView, NewPasswordView } from "@/components/selling/password-reset";
import { PrivatePage, privateMetadata } from "@/components/selling/private-page";
import { queryParam } from "@/lib/platform/http/query";
import { requestContext } from "@/lib/platform/http/request-context";
import { RECOVERY } from "@/lib/platform/i18n/recovery";

export const generateMetadata = (): Metadata => privateMetadata(RECOVERY[requestContext().locale].reset);

export default async function ResetPasswordPage(): Promise<ReactNode> {
  const page = await shopperPage("account");
  const token = queryParam("token");
  return (
    <PrivatePage>
      {token ? <NewPasswordView {...page} token={token} /> : <ForgotPasswordView {...page} link={queryParam("link")} />}
    </PrivatePage>
  );
}
