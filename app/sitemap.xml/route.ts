import { api } from "@/app/_handlers/api";
import { sitemapIndex } from "@/lib/seo/sitemaps";
import { XML_HEADERS } from "@/lib/seo/xml";

export const dynamic = "force-dynamic";

export const GET = api(async (_, { crawl }) => new Response(await sitemapIndex(crawl), { headers: XML_HEADERS }));
