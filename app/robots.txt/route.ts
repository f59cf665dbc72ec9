import { api } from "@/app/_handlers/api";
import { services } from "@/lib/origin/services";
import { robotsTxt } from "@/lib/seo/robots";

export const dynamic = "force-dynamic";

export const GET = api(async () => new Response(robotsTxt(services().settings.PUBLIC_URL)));
