import { z } from "zod";
import { shopperApi } from "@/app/_handlers/shopper-api";
import { leave, registerRequest } from "@/app/api/account/entry";
import { resetPassword } from "@/lib/accounts/recovery";
import { isForm, seeOther } from "@/lib/platform/http/api";
import { parseInput } from "@/lib/platform/http/parse";
import { Problem } from "@/lib/platform/http/problem";
import { reply } from "@/lib/platform/http/reply";
import { pathTo } from "@/lib/routes";

const link = z.object({ token: z.string("must be text").max(200, "must be the token of a mailed link") });

export const POST = shopperApi({ pageFor: () => "resetPassword" }, async (submission, { accounts }) => {
  const { request, body, locale } = submission;
  const { token } = parseInput(link, body);
  try {
    const { password } = parseInput(registerRequest.pick({ password: true }), body);
    await resetPassword(accounts, token, password);
  } catch (error) {
    if (!(error instanceof Problem && error.status === 400 && isForm(request))) throw error;
    // After a password that is too short the link is still good, so the form gets it back.
    const query = new URLSearchParams(error.fields.link ? { link: "expired" } : { token, notice: "invalid" });
    return seeOther(`${pathTo("resetPassword", locale)}?${query}`);
  }
  return reply(request, { next: `${pathTo("signIn", locale)}?reset=1`, cookies: await leave(submission) });
});
