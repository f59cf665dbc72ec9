import { shopperApi } from "@/app/_handlers/shopper-api";
import { leave } from "@/app/api/account/entry";
import { endAllSessions } from "@/lib/accounts/sessions";
import { services } from "@/lib/origin/services";
import { reply } from "@/lib/platform/http/reply";
import { pathTo } from "@/lib/routes";

export const POST = shopperApi({ pageFor: () => "signIn" }, async (submission) => {
  const { request, body, locale, shopper } = submission;
  if (shopper.session && body.sessions === "all") await endAllSessions(services().accounts, shopper.session.user.id);
  return reply(request, { next: pathTo("home", locale), cookies: await leave(submission) });
});
