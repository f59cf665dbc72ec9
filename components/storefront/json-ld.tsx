import type { ReactNode } from "react";
import { scriptJson } from "@/components/browser/inline";

/** Structured data for search engines. The one with an `id` gains an offer before React sees it. */
export function JsonLd({ id, things }: { id?: string; things: object[] }): ReactNode {
  return (
    <script type="application/ld+json" id={id} suppressHydrationWarning>
      {scriptJson({ "@context": "https://schema.org", "@graph": things })}
    </script>
  );
}
