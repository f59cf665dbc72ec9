import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Document } from "@/components/document";
import { SITE_METADATA } from "@/components/storefront/metadata";
import { requestContext } from "@/lib/platform/http/request-context";

// The edge is the only cache of HTML. A second one in Next.js would double how stale a page can be.
export const dynamic = "force-dynamic";

export const metadata: Metadata = SITE_METADATA;

export default function RootLayout({ children }: { children: ReactNode }): ReactNode {
  return <Document locale={requestContext().locale}>{children}</Document>;
}
