import type { Metadata } from "next";
import type { ReactNode } from "react";
import { viewProps } from "@/app/(shop)/view-props";
import { TextView, textMetadata } from "@/components/storefront/text-view";

export function generateMetadata(): Metadata {
  return textMetadata(viewProps("text"));
}

export default function TextPage(): ReactNode {
  return <TextView {...viewProps("text")} />;
}
