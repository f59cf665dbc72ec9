import type { ReactNode } from "react";
import { BADGE } from "@/lib/platform/i18n/badge";
import type { Locale } from "@/lib/platform/i18n/locale";

/** A button and an empty popover. To React the popover holds text, so hydration leaves the mounted panel alone. */
export function CacheBadge({ locale }: { locale: Locale }): ReactNode {
  return (
    <>
      <button type="button" className="cache-badge" popoverTarget="cache-panel">
        {BADGE[locale].label}
      </button>
      <div id="cache-panel" className="panel cache-panel" popover="auto" lang={locale} suppressHydrationWarning>
        {""}
      </div>
    </>
  );
}
