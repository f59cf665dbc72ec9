import { api } from "@/app/_handlers/api";
import { services } from "@/lib/origin/services";
import { merchantFeed } from "@/lib/seo/feed";
import { XML_HEADERS } from "@/lib/seo/xml";

export const GET = api(async () => new Response(await merchantFeed(services().crawl, "en"), { headers: XML_HEADERS }));
