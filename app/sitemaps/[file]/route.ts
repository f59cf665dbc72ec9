import { shop } from "@/lib/origin/services";
import { api } from "@/lib/platform/http/api";
import { sitemap } from "@/lib/seo/sitemaps";
import { XML_HEADERS } from "@/lib/seo/xml";

export const GET = api<{ file: string }>(
  async (_request, { file }) => new Response(await sitemap(shop(), file), { headers: XML_HEADERS }),
);
