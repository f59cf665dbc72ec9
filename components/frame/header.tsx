import type { ReactNode } from "react";
import { translateUrl } from "@/components/frame/translate-url";
import { Icon } from "@/components/icon";
import { DefaultButton, DraftLink } from "@/components/selling/draft-link";
import { splitUrl } from "@/lib/platform/http/split-url";
import { FRAME } from "@/lib/platform/i18n/frame";
import type { Locale } from "@/lib/platform/i18n/locale";
import { matchRoute, pathTo } from "@/lib/routes";
import { Brand } from "./brand";
import { currentShop } from "./current-shop";
import { SearchBox } from "./search-box";

export function Header({ locale, url }: { locale: Locale; url: string }): ReactNode {
  const t = FRAME[locale];
  const other = currentShop().languages.find((language) => language !== locale);
  // Private pages have forms, whose typed values must outlast a change of language.
  const isPrivate = matchRoute(splitUrl(url)[0])?.route.policy === "private";
  const LanguageLink = isPrivate ? DraftLink : "a";
  return (
    <header className="masthead">
      <div className="container">
        <a className="brand" href={pathTo("home", locale)}>
          <Brand height={34} />
        </a>
        <SearchBox locale={locale} q={new URLSearchParams(splitUrl(url)[1]).get("q") ?? ""} />
        <nav aria-label={t.menu}>
          <a href={pathTo("sale", locale)}>
            <Icon name="tag" />
            <span className="label">{t.sale}</span>
          </a>
          <a href={pathTo("account", locale)}>
            <Icon name="person" />
            <span className="label">{t.account}</span>
          </a>
          <a href={pathTo("cart", locale)}>
            <Icon name="basket" />
            <span className="label">{t.cart}</span>
            <span id="cart-count" suppressHydrationWarning>
              {""}
            </span>
          </a>
          {isPrivate && <DefaultButton />}
          {other && (
            <LanguageLink href={translateUrl(url, other)} hrefLang={other} lang={other}>
              <b>{other.toUpperCase()}</b>
              <span className="visually-hidden">{` ${FRAME[other].language}`}</span>
            </LanguageLink>
          )}
        </nav>
      </div>
    </header>
  );
}
