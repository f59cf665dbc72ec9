import type { ReactNode } from "react";
import type { Locale } from "@/lib/platform/i18n/locale";
import { brandColour } from "@/lib/platform/shop";
import { currency } from "@/lib/pricing/currency";
import { latin, vietnamese } from "./fonts";
import { currentShop } from "./frame/current-shop";
import { palette } from "./frame/palette";
import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/surfaces.css";

/** The fonts and base styles that the shop, the admin and the inspector share. */
export function Document({ locale, children }: { locale: Locale; children: ReactNode }): ReactNode {
  const shop = currentShop();
  const colour = brandColour(shop);
  return (
    <html
      lang={locale}
      data-theme={shop.theme}
      data-branded={colour ? "" : undefined}
      style={colour ? palette(colour) : undefined}
      data-currency={currency().code}
      className={`${latin.variable} ${vietnamese.variable}`}
    >
      <body>{children}</body>
    </html>
  );
}
