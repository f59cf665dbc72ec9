import type { Metadata } from "next";
import type { ReactNode } from "react";
import { viewProps } from "@/app/(shop)/view-props";
import { EmptyState } from "@/components/empty-state";
import { currentShop } from "@/components/frame/current-shop";
import { homeMessages } from "@/components/frame/themed";
import { CardGrid } from "@/components/storefront/card-grid";
import { JsonLd } from "@/components/storefront/json-ld";
import { pageMetadata } from "@/components/storefront/metadata";
import street from "@/components/storefront/street.svg";
import type { ViewProps } from "@/components/storefront/view-props";
import { TOUR_PATH } from "@/learn/inspect/links";
import { BADGE } from "@/lib/platform/i18n/badge";
import { pathTo } from "@/lib/routes";

export function generateMetadata(): Metadata {
  const { locale, publicUrl } = viewProps("home");
  const { title, about, lead } = homeMessages(locale);
  return pageMetadata({ locale, publicUrl, url: pathTo("home", locale), title, description: about || lead });
}

export default function HomePage(): ReactNode {
  const { view, locale, publicUrl } = viewProps("home");
  const t = homeMessages(locale);
  const { name, theme, words, showCaching } = currentShop();
  const isMarket = theme === "market";
  const hasGoods = view.featured.length > 0;
  return (
    <div className="sections">
      <section className="hero">
        <div className="stack">
          {t.greeting && (
            <p className="signboard" lang={words[locale]?.greeting ? undefined : "vi"}>
              {t.greeting}
            </p>
          )}
          <h1>{t.headline || name}</h1>
          {t.lead && <p>{t.lead}</p>}
          {hasGoods && (
            <div className="row">
              {/* A merchant may have no sale, and the home page is not purged when one starts or ends. */}
              {isMarket && (
                <a className="button primary" href={pathTo("sale", locale)}>
                  {t.toSale}
                </a>
              )}
              <a className={isMarket ? "button" : "button primary"} href="#categories">
                {t.toCategories}
              </a>
              {showCaching && (
                <a className="button" href={TOUR_PATH} hrefLang="en">
                  {BADGE[locale].tour}
                </a>
              )}
            </div>
          )}
        </div>
        {isMarket && <img src={street.src} width={640} height={440} alt="" fetchPriority="high" />}
      </section>
      {hasGoods ? (
        <Goods view={view} locale={locale} />
      ) : (
        <EmptyState title={t.empty.title}>
          <p>{t.empty.text}</p>
        </EmptyState>
      )}
      <JsonLd things={[{ "@type": "WebSite", name, url: publicUrl + pathTo("home", locale), inLanguage: locale }]} />
    </div>
  );
}

function Goods({ view, locale }: Omit<ViewProps<"home">, "publicUrl">): ReactNode {
  const t = homeMessages(locale);
  return (
    <>
      <section className="stack">
        <h2>{t.featured}</h2>
        <CardGrid cards={view.featured} locale={locale} />
      </section>
      <section className="stack" id="categories">
        <h2>{t.categories}</h2>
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
    </>
  );
}
