import { z } from "zod";
import { ADMIN_SIGN_IN, signInAdmin } from "@/app/_handlers/admin";
import { api } from "@/app/_handlers/api";
import { isForm, readBody, seeOther } from "@/lib/platform/http/api";
import { Problem } from "@/lib/platform/http/problem";
import { reply } from "@/lib/platform/http/reply";

const body = z.object({
  password: z.string(),
  // Only the admin or the inspector, so that a link cannot use the sign-in to send someone elsewhere.
  next: z
    .string()
    .regex(/^\/(admin|inspect)([/?][!-~]{0,2000})?$/)
    .catch("/admin"),
});

export const POST = api(async (request) => {
  const { password, next } = await readBody(request, body);
  try {
    return reply(request, { next, cookies: await signInAdmin(password) });
  } catch (error) {
    if (!(error instanceof Problem && isForm(request))) throw error;
    return seeOther(`${ADMIN_SIGN_IN}?${new URLSearchParams({ refused: String(error.status), next })}`);
  }
});
