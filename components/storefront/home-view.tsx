import type { Metadata } from "next";
import type { PropsWithChildren, ReactNode } from "react";
import { FRAME, SHOP_NAME } from "@/lib/platform/i18n/frame";
import { HOME } from "@/lib/platform/i18n/storefront";
import { pathTo } from "@/lib/routes";
import { CardGrid } from "./card-grid";
import { JsonLd } from "./json-ld";
import { pageMetadata } from "./metadata";
import street from "./street.svg";
import type { ViewProps } from "./view-props";

export function homeMetadata({ locale, publicUrl }: ViewProps<"home">): Metadata {
  const url = pathTo("home", locale);
  return pageMetadata({ locale, publicUrl, url, title: HOME[locale].title, description: FRAME[locale].about });
}

/** `children` join the buttons under the headline. */
export function HomeView({ view, locale, publicUrl, children }: PropsWithChildren<ViewProps<"home">>): ReactNode {
  const t = HOME[locale];
  return (
    <div className="sections">
      <section className="hero">
        <div className="stack">
          <p className="signboard" lang="vi">
            {t.greeting}
          </p>
          <h1>{t.headline}</h1>
          <p>{t.lead}</p>
          <div className="row">
            <a className="button primary" href={pathTo("sale", locale)}>
              {t.toSale}
            </a>
            <a className="button" href="#stalls">
              {t.toStalls}
            </a>
            {children}
          </div>
        </div>
        <img src={street.src} width={640} height={440} alt="" fetchPriority="high" />
      </section>
      {view.featured.length > 0 && (
        <section className="stack">
          <h2>{t.featured}</h2>
          <CardGrid cards={view.featured} locale={locale} />
        </section>
      )}
      <section className="stack" id="stalls">
        <h2>{t.stalls}</h2>
        <ul className="stalls plain">
          {view.categories.map(({ slug, name, picture }) => (
            <li key={slug}>
              <a href={pathTo("category", locale, slug)}>
                <img src={picture.small} alt="" loading="lazy" />
                {name}
              </a>
            </li>
          ))}
        </ul>
      </section>
      <JsonLd
        things={[{ "@type": "WebSite", name: SHOP_NAME, url: publicUrl + pathTo("home", locale), inLanguage: locale }]}
      />
    </div>
  );
}
