import type { ReactNode } from "react";
import { Icon } from "@/components/icon";
import { FRAME } from "@/lib/platform/i18n/frame";
import type { Locale } from "@/lib/platform/i18n/locale";
import { pathTo } from "@/lib/routes";
import { themed } from "./themed";

/** A plain search form, which `browser/suggest.ts` turns into a combobox. */
export function SearchBox({ locale, q }: { locale: Locale; q: string }): ReactNode {
  const t = themed(FRAME, locale);
  return (
    <search className="search">
      <form action={pathTo("search", locale)}>
        <input
          id="search"
          name="q"
          type="search"
          defaultValue={q}
          placeholder={t.searchHint}
          maxLength={100}
          autoComplete="off"
          role="combobox"
          aria-label={t.search}
          aria-autocomplete="list"
          aria-controls="suggestions"
          aria-expanded="false"
          suppressHydrationWarning
        />
        <button type="submit" aria-label={t.search}>
          <Icon name="search" />
        </button>
      </form>
      <div id="suggestions" role="listbox" aria-label={t.suggestions} hidden suppressHydrationWarning>
        {""}
      </div>
    </search>
  );
}
