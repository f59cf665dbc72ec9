import { api } from "@/app/_handlers/api";
import { merchantFeed } from "@/lib/seo/feed";
import { XML_HEADERS } from "@/lib/seo/xml";

export const GET = api(async (_, { crawl }) => new Response(await merchantFeed(crawl, "en"), { headers: XML_HEADERS }));
