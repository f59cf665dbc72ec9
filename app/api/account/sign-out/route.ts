import { leave } from "@/lib/accounts/entry";
import { endAllSessions } from "@/lib/auth/sessions";
import { shopperApi } from "@/lib/cart/shopper-api";
import { reply } from "@/lib/http/reply";
import { pathTo } from "@/lib/http/routes";
import { shop } from "@/lib/shop";

export const POST = shopperApi({ pageFor: () => "signIn" }, async (submission) => {
  const { request, body, locale, shopper } = submission;
  if (shopper.session && body.sessions === "all") await endAllSessions(shop(), shopper.session.user.id);
  return reply(request, { next: pathTo("home", locale), cookies: await leave(shop(), submission) });
});
