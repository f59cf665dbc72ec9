import type { ReactNode } from "react";
import { BADGE } from "@/lib/platform/i18n/badge";
import type { Locale } from "@/lib/platform/i18n/locale";
import { PANEL_ID } from "./panel-id";

/** A button and an empty popover. To React the popover holds text, so hydration leaves the mounted panel alone. */
export function CacheBadge({ locale }: { locale: Locale }): ReactNode {
  return (
    <>
      <button type="button" className="cache-badge" popoverTarget={PANEL_ID}>
        {BADGE[locale].label}
      </button>
      <div id={PANEL_ID} className="panel cache-panel" popover="auto" lang={locale} suppressHydrationWarning>
        {""}
      </div>
    </>
  );
}
