import type { ReactNode } from "react";
import { FRAME } from "@/lib/platform/i18n/frame";
import type { Locale } from "@/lib/platform/i18n/locale";
import { pathTo } from "@/lib/routes";
import { currentShop } from "./current-shop";
import { homeMessages, themed } from "./themed";

type Link = [href: string, label: string];

export function Footer({ locale }: { locale: Locale }): ReactNode {
  const t = themed(FRAME, locale);
  const { name, pages, showCaching } = currentShop();
  const { about } = homeMessages(locale);
  const shopping = (["sale", "cart", "account"] as const).map((route): Link => [pathTo(route, locale), t[route]]);
  const texts = pages.map(({ slug, title }): Link => [pathTo("text", locale, slug), title[locale]]);
  const backstage: Link[] = [
    ["/inspect", t.inspect],
    ["/admin", t.admin],
  ];
  return (
    <footer className="colophon">
      <div className="container columns">
        <div>
          <h2>{name}</h2>
          {about && <p>{about}</p>}
        </div>
        <Links heading={t.shopping} links={shopping} />
        {texts.length > 0 && <Links heading={t.information} links={texts} />}
        {showCaching && <Links heading={t.backstage} links={backstage} />}
      </div>
    </footer>
  );
}

function Links({ heading, links }: { heading: string; links: Link[] }): ReactNode {
  return (
    <div>
      <h2>{heading}</h2>
      <ul className="plain">
        {links.map(([href, label]) => (
          <li key={href}>
            <a href={href}>{label}</a>
          </li>
        ))}
      </ul>
    </div>
  );
}
