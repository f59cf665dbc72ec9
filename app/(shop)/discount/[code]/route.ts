import { api } from "@/app/_handlers/api";
import { noticeUrl } from "@/app/_handlers/shopper-api";
import { ensureGuestCookie, findShopper, ownerOf } from "@/lib/checkout/cart/shopper";
import { enterCode } from "@/lib/checkout/discounts/enter";
import { services } from "@/lib/origin/services";
import { seeOther } from "@/lib/platform/http/api";
import { localPath } from "@/lib/platform/http/fields";
import { Problem } from "@/lib/platform/http/problem";
import { queryParam } from "@/lib/platform/http/query";
import { requestContext } from "@/lib/platform/http/request-context";
import { pathTo } from "@/lib/routes";

/** A campaign's link. It leaves its code in the cart and redirects, so the page that follows is everybody's cached copy. */
export const GET = api<{ code: string }>(async ({ headers }, { code }) => {
  const { settings, accounts } = services();
  const { locale } = requestContext();
  const { shopper, cookies } = ensureGuestCookie(settings, await findShopper(accounts, headers));
  const to = localPath.catch(pathTo("cart", locale)).parse(queryParam("to").replace(/[^!-~]+/g, encodeURI));
  try {
    await enterCode(services(), ownerOf(shopper), code, { mayWait: true });
  } catch (error) {
    if (!(error instanceof Problem && error.fields.reason)) throw error;
    return seeOther(noticeUrl("cart", locale, error.fields));
  }
  return seeOther(
    to,
    cookies.map((cookie): [string, string] => ["Set-Cookie", cookie]),
  );
});
