import { eq } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { orm } from "@/db/orm";
import { textPages } from "@/db/schema/shop";
import { childProgram } from "@/lib/platform/child-program";
import type { Locale } from "@/lib/platform/i18n/locale";

export interface TextPage {
  title: string;
  html: string;
  /** The start of the first paragraph, for search engines. */
  summary: string;
}

/** A large table or list takes a good part of a second, and the origin's one thread also serves prices. */
const render = childProgram<[title: string, body: string], TextPage>("markdown-renderer", 20_000);

export async function loadTextPage(sql: Queryable, slug: string): Promise<Record<Locale, TextPage> | null> {
  const [page] = await orm(sql).select().from(textPages).where(eq(textPages.slug, slug));
  if (!page) return null;
  const { title, body, titleVi, bodyVi } = page;
  return { en: await render([title, body]), vi: await render([titleVi || title, bodyVi || body]) };
}
