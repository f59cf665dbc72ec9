import type { ReactNode } from "react";
import { FRAME, SHOP_NAME } from "@/lib/platform/i18n/frame";
import type { Locale } from "@/lib/platform/i18n/locale";
import { pathTo } from "@/lib/routes";

export function Footer({ locale }: { locale: Locale }): ReactNode {
  const t = FRAME[locale];
  return (
    <footer className="colophon">
      <div className="container columns">
        <div>
          <h2>{SHOP_NAME}</h2>
          <p>{t.about}</p>
        </div>
        <div>
          <h2>{t.shopping}</h2>
          <ul className="plain">
            {(["sale", "cart", "account"] as const).map((name) => (
              <li key={name}>
                <a href={pathTo(name, locale)}>{t[name]}</a>
              </li>
            ))}
          </ul>
        </div>
        <div>
          <h2>{t.backstage}</h2>
          <ul className="plain">
            <li>
              <a href="/inspect">{t.inspect}</a>
            </li>
            <li>
              <a href="/admin">{t.admin}</a>
            </li>
          </ul>
        </div>
      </div>
    </footer>
  );
}
