import { eq } from "drizzle-orm";
import MarkdownIt from "markdown-it";
import type { Queryable } from "@/db/client";
import { orm } from "@/db/orm";
import { textPages } from "@/db/schema/shop";
import type { Locale } from "@/lib/platform/i18n/locale";

export interface TextPage {
  title: string;
  html: string;
  /** The start of the first paragraph, for search engines. */
  summary: string;
}

// The Content-Security-Policy admits no picture from another site, so one in a text would show as broken.
const markdown = new MarkdownIt({ html: false, linkify: true, breaks: true }).disable("image");
markdown.validateLink = (url) => /^(https?|mailto|tel):$/.test(URL.parse(url, "https://shop.invalid")?.protocol ?? "");

export function renderText(title: string, body: string): TextPage {
  const tokens = markdown.parse(body, {});
  // The title is the page's one main heading.
  for (const token of tokens) if (token.tag === "h1") token.tag = "h2";
  const paragraph = tokens.find((_token, at) => tokens[at - 1]?.type === "paragraph_open")?.children ?? [];
  const words = paragraph.map(({ type, content }) => (type.endsWith("break") ? " " : content)).join("");
  const summary = [...words].slice(0, 160).join("");
  return { title, html: markdown.renderer.render(tokens, markdown.options, {}), summary };
}

export async function loadTextPage(sql: Queryable, slug: string): Promise<Record<Locale, TextPage> | null> {
  const [page] = await orm(sql).select().from(textPages).where(eq(textPages.slug, slug));
  if (!page) return null;
  const { title, body, titleVi, bodyVi } = page;
  return { en: renderText(title, body), vi: renderText(titleVi || title, bodyVi || body) };
}
