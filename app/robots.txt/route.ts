import { api } from "@/app/_handlers/api";
import { robotsTxt } from "@/lib/seo/robots";

export const dynamic = "force-dynamic";

export const GET = api(async (_, { settings }) => new Response(robotsTxt(settings.PUBLIC_URL)));
