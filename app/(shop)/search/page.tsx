import type { Metadata } from "next";
import type { ReactNode } from "react";
import { viewProps } from "@/app/(shop)/view-props";
import { SearchView, searchMetadata } from "@/components/storefront/search-view";

export function generateMetadata(): Metadata {
  return searchMetadata(viewProps("search"));
}

export default function SearchPage(): ReactNode {
  return <SearchView {...viewProps("search")} />;
}
