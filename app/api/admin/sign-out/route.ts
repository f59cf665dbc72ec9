import { z } from "zod";
import { ADMIN_SIGN_IN, adminApi, signOutAdmin } from "@/app/_handlers/admin";
import { readBody } from "@/lib/platform/http/api";
import { reply } from "@/lib/platform/http/reply";

const body = z.object({ sessions: z.enum(["this", "all"]).default("this") });

export const POST = adminApi(async (request) => {
  const { sessions } = await readBody(request, body);
  return reply(request, { next: ADMIN_SIGN_IN, cookies: await signOutAdmin(request.headers, sessions) });
});
