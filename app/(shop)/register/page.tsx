import type { ReactNode } from "react";
import { EntryPage } from "@/app/(shop)/entry-page";
import { privateMetadata } from "@/components/selling/private-page";
import { ACCOUNT } from "@/lib/platform/i18n/account";

export const generateMetadata = privateMetadata((locale) => ACCOUNT[locale].register);

export default function RegisterPage(): ReactNode {
  return <EntryPage way="register" />;
}
