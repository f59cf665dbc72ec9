import { shop } from "@/lib/origin/services";
import { api } from "@/lib/platform/http/api";
import { merchantFeed } from "@/lib/seo/feed";
import { XML_HEADERS } from "@/lib/seo/xml";

export const GET = api(async () => new Response(await merchantFeed(shop(), "en"), { headers: XML_HEADERS }));
