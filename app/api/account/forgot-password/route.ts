import { shopperApi } from "@/app/_handlers/shopper-api";
import { signInRequest } from "@/app/api/account/entry";
import { requestPasswordReset } from "@/lib/accounts/recovery";
import { parseInput } from "@/lib/platform/http/parse";
import { reply } from "@/lib/platform/http/reply";
import { pathTo } from "@/lib/routes";

export const POST = shopperApi(
  { pageFor: () => "resetPassword", draft: "account" },
  async ({ request, body, locale }, { accounts }) => {
    const { email } = parseInput(signInRequest.pick({ email: true }), body);
    await requestPasswordReset(accounts, email, locale);
    return reply(request, { next: `${pathTo("resetPassword", locale)}?link=sent` });
  },
);
