import type { ReactNode } from "react";
import { currentShop } from "@/components/frame/current-shop";
import { ShopFrame } from "@/components/frame/shop-frame";
import { CacheBadge } from "@/learn/inspect/badge/cache-badge";
import { services } from "@/lib/origin/services";
import { allowInlineScript, requestContext } from "@/lib/platform/http/request-context";

export default function ShopLayout({ children }: { children: ReactNode }): ReactNode {
  const { locale, url, route, view, problem } = requestContext();
  // Only these pages watch prices, and the shells that Next.js renders while it builds have no settings.
  const pricePoll = view || route === "cart" || route === "checkout" ? services().settings.PRICE_POLL : undefined;
  return (
    <ShopFrame locale={locale} url={url} pricePoll={pricePoll} allowScript={allowInlineScript}>
      {children}
      {/* An error page goes out without React, which the badge needs. */}
      {!problem && currentShop().showCaching && <CacheBadge locale={locale} />}
    </ShopFrame>
  );
}
