import { shop } from "@/lib/origin/services";
import { api } from "@/lib/platform/http/api";
import { sitemapIndex } from "@/lib/seo/sitemaps";
import { XML_HEADERS } from "@/lib/seo/xml";

export const dynamic = "force-dynamic";

export const GET = api(async () => new Response(await sitemapIndex(shop()), { headers: XML_HEADERS }));
