import type { Metadata } from "next";
import type { ReactNode } from "react";
import { viewProps } from "@/app/(shop)/view-props";
import { pageMetadata } from "@/components/storefront/metadata";
import { pathTo } from "@/lib/routes";

export function generateMetadata(): Metadata {
  const { view, locale, publicUrl } = viewProps("text");
  const url = pathTo("text", locale, view.slug);
  return pageMetadata({ locale, publicUrl, url, title: view.title, description: view.summary });
}

export default function TextPage(): ReactNode {
  const { view } = viewProps("text");
  return (
    <article className="prose">
      <h1>{view.title}</h1>
      {/* markdown-it has escaped any HTML in the text. */}
      <div dangerouslySetInnerHTML={{ __html: view.html }} />
    </article>
  );
}
