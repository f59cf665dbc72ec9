import { api } from "@/app/_handlers/api";
import { services } from "@/lib/origin/services";
import { sitemap } from "@/lib/seo/sitemaps";
import { XML_HEADERS } from "@/lib/seo/xml";

export const GET = api<{ file: string }>(
  async (_request, { file }) => new Response(await sitemap(services().crawl, file), { headers: XML_HEADERS }),
);
