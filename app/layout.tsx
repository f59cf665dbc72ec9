import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Document } from "@/components/document";
import { siteMetadata } from "@/components/storefront/metadata";
import { requestContext } from "@/lib/platform/http/request-context";

// The edge is the only cache of HTML. A second one in Next.js would double how stale a page can be.
export const dynamic = "force-dynamic";

export function generateMetadata(): Metadata {
  return siteMetadata();
}

export default function RootLayout({ children }: { children: ReactNode }): ReactNode {
  return <Document locale={requestContext().locale}>{children}</Document>;
}
