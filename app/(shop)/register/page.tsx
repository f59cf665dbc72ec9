import type { Metadata } from "next";
import type { ReactNode } from "react";
import { EntryPage } from "@/app/(shop)/entry-page";
import { privateMetadata } from "@/components/selling/private-page";
import { requestContext } from "@/lib/platform/http/request-context";
import { ACCOUNT } from "@/lib/platform/i18n/account";

export const generateMetadata = (): Metadata => privateMetadata(ACCOUNT[requestContext().locale].register);

export default function RegisterPage(): ReactNode {
  return <EntryPage way="register" />;
}
