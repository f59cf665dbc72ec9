import type { ReactNode } from "react";
import { BADGE } from "@/lib/platform/i18n/badge";
import type { Locale } from "@/lib/platform/i18n/locale";
import { TOUR_PATH } from "../links";

export function TourLink({ locale }: { locale: Locale }): ReactNode {
  return (
    <a className="button" href={TOUR_PATH} hrefLang="en">
      {BADGE[locale].tour}
    </a>
  );
}
