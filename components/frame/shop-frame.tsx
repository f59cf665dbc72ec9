import type { ReactNode } from "react";
import { SHOP_SCRIPT, SPECULATION_RULES } from "@/components/browser/scripts";
import { PriceFailure } from "@/components/storefront/price-tag";
import { FRAME } from "@/lib/platform/i18n/frame";
import type { Locale } from "@/lib/platform/i18n/locale";
import { Footer } from "./footer";
import { Header } from "./header";
import "./shop.css";

interface Props {
  locale: Locale;
  /** The page's path and query. */
  url: string;
  /** Seconds between the page's price requests. */
  pricePoll?: number;
  /** Tells the Content-Security-Policy, where there is one, of an inline script. */
  allowScript?: (code: string) => string;
  children: ReactNode;
}

/** What surrounds every page of the shop. It is the same for every visitor. */
export function ShopFrame({ locale, url, pricePoll, allowScript = (code) => code, children }: Props): ReactNode {
  return (
    <div className="shop" data-price-poll={pricePoll}>
      <a className="skip button" href="#main">
        {FRAME[locale].skip}
      </a>
      <Header locale={locale} url={url} />
      <main id="main" className="container">
        {children}
      </main>
      <Footer locale={locale} />
      <PriceFailure locale={locale} />
      <script>{allowScript(SHOP_SCRIPT[locale])}</script>
      <script type="speculationrules">{allowScript(SPECULATION_RULES)}</script>
    </div>
  );
}
