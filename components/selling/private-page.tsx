import type { Metadata } from "next";
import type { ReactNode } from "react";
import { call } from "@/components/browser/inline";
import { allowInlineScript, requestContext } from "@/lib/platform/http/request-context";
import type { Locale } from "@/lib/platform/i18n/locale";
import "./selling.css";

/** Browsers can keep even a no-store page for Back, with a cart or an account that has since changed. */
function reloadOnBack(): void {
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}

/** Reading the cart corrects the cookie that holds its count, and the header looks at that again on focus. */
function recountCart(): void {
  fetch("/api/cart").then(() => dispatchEvent(new Event("focus")));
}

/** A private page's `generateMetadata`. */
export function privateMetadata(title: (locale: Locale) => string): () => Metadata {
  return () => ({ title: title(requestContext().locale), robots: { index: false } });
}

/** The body of a page about one shopper. `miscounted` says that the header's count is wrong. */
export function PrivatePage({ miscounted, children }: { miscounted?: boolean; children: ReactNode }): ReactNode {
  return (
    <div className="stack private-page">
      {children}
      <script>{allowInlineScript(call(reloadOnBack).source)}</script>
      {miscounted && <script>{allowInlineScript(call(recountCart).source)}</script>}
    </div>
  );
}
