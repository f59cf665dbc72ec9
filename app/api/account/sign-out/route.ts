import { z } from "zod";
import { shopperApi } from "@/app/_handlers/shopper-api";
import { leave, requireSession } from "@/app/api/account/entry";
import { endAllSessions } from "@/lib/accounts/sessions";
import { claimGuestOrders, forgetGuestOrders, hasGuestOrder } from "@/lib/checkout/orders/guest";
import { isForm } from "@/lib/platform/http/api";
import { parseInput } from "@/lib/platform/http/parse";
import { reply } from "@/lib/platform/http/reply";
import { pathTo } from "@/lib/routes";

const answer = z.object({
  guestOrders: z.enum(["claim", "forget", "keep"], "must be claim, forget or keep").optional(),
});

export const POST = shopperApi({ pageFor: () => "signIn" }, async (submission, { sql, writer, accounts }) => {
  const { request, body, locale, shopper } = submission;
  const { guestOrders } = parseInput(answer, body);
  const everywhere = body.sessions === "all";
  // Guest orders would stay open to the next person, and only the shopper knows whose they are.
  if (!guestOrders && isForm(request) && shopper.session && (await hasGuestOrder(sql, shopper))) {
    return reply(request, { next: `${pathTo("guestOrders", locale)}?signOut=${everywhere ? "all" : "here"}` });
  }
  if (guestOrders === "claim") await claimGuestOrders(writer, shopper, requireSession(shopper));
  if (guestOrders === "forget") await forgetGuestOrders(sql, shopper);
  if (shopper.session && everywhere) await endAllSessions(accounts, shopper.session.user.id);
  return reply(request, { next: pathTo("home", locale), cookies: await leave(submission) });
});
