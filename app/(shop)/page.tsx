import type { Metadata } from "next";
import type { ReactNode } from "react";
import { viewProps } from "@/app/(shop)/view-props";
import { currentShop } from "@/components/frame/current-shop";
import { HomeView, homeMetadata } from "@/components/storefront/home-view";
import { TOUR_PATH } from "@/learn/inspect/links";
import { BADGE } from "@/lib/platform/i18n/badge";

export function generateMetadata(): Metadata {
  return homeMetadata(viewProps("home"));
}

export default function HomePage(): ReactNode {
  const props = viewProps("home");
  return (
    <HomeView {...props}>
      {currentShop().showCaching && (
        <a className="button" href={TOUR_PATH} hrefLang="en">
          {BADGE[props.locale].tour}
        </a>
      )}
    </HomeView>
  );
}
