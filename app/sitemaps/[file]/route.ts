import { api } from "@/app/_handlers/api";
import { sitemap } from "@/lib/seo/sitemaps";
import { XML_HEADERS } from "@/lib/seo/xml";

export const GET = api<{ file: string }>(
  async (_, { crawl, file }) => new Response(await sitemap(crawl, file), { headers: XML_HEADERS }),
);
