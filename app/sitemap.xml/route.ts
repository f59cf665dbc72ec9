import { api } from "@/app/_handlers/api";
import { services } from "@/lib/origin/services";
import { sitemapIndex } from "@/lib/seo/sitemaps";
import { XML_HEADERS } from "@/lib/seo/xml";

export const dynamic = "force-dynamic";

export const GET = api(async () => new Response(await sitemapIndex(services().crawl), { headers: XML_HEADERS }));
