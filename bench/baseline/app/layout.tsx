import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Document } from "@/components/document";
import { siteMetadata } from "@/components/storefront/metadata";

export const metadata: Metadata = siteMetadata();

export default function RootLayout({ children }: { children: ReactNode }): ReactNode {
  return <Document locale="en">{children}</Document>;
}
