import { shopperApi } from "@/app/_handlers/shopper-api";
import { requireSession } from "@/app/api/account/entry";
import { sendAddressCheck } from "@/lib/accounts/recovery";
import { reply } from "@/lib/platform/http/reply";
import { pathTo } from "@/lib/routes";

export const POST = shopperApi({ pageFor: () => "account" }, async ({ request, locale, shopper }, { accounts }) => {
  await sendAddressCheck(accounts, requireSession(shopper), request.headers, locale);
  return reply(request, { next: `${pathTo("verifyEmail", locale)}?link=sent` });
});
