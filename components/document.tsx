import type { ReactNode } from "react";
import type { Locale } from "@/lib/platform/i18n/locale";
import { currency } from "@/lib/pricing/currency";
import { latin, vietnamese } from "./fonts";
import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/surfaces.css";

/** The fonts and base styles that the shop, the admin and the inspector share. */
export function Document({ locale, children }: { locale: Locale; children: ReactNode }): ReactNode {
  return (
    <html lang={locale} data-currency={currency().code} className={`${latin.variable} ${vietnamese.variable}`}>
      <body>{children}</body>
    </html>
  );
}
