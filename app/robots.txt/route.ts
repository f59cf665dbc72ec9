import { shop } from "@/lib/origin/services";
import { api } from "@/lib/platform/http/api";
import { robotsTxt } from "@/lib/seo/robots";

export const dynamic = "force-dynamic";

export const GET = api(async () => new Response(robotsTxt(shop().settings.PUBLIC_URL)));
