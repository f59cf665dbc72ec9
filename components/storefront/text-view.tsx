import type { Metadata } from "next";
import type { ReactNode } from "react";
import { pathTo } from "@/lib/routes";
import { pageMetadata } from "./metadata";
import type { ViewProps } from "./view-props";

export function textMetadata({ view, locale, publicUrl }: ViewProps<"text">): Metadata {
  const url = pathTo("text", locale, view.slug);
  return pageMetadata({ locale, publicUrl, url, title: view.title, description: view.summary });
}

export function TextView({ view }: ViewProps<"text">): ReactNode {
  return (
    <article className="prose">
      <h1>{view.title}</h1>
      {/* markdown-it has escaped any HTML in the text. */}
      <div dangerouslySetInnerHTML={{ __html: view.html }} />
    </article>
  );
}
