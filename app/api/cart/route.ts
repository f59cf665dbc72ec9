import { api } from "@/app/_handlers/api";
import { cartApi } from "@/app/_handlers/cart-api";
import { countCookie, isMiscounted } from "@/lib/checkout/cart/count";
import { addToCart } from "@/lib/checkout/cart/edit";
import { cartJson, readCart } from "@/lib/checkout/cart/read";
import { findShopper, ownerOf } from "@/lib/checkout/cart/shopper";

export const GET = api(async ({ headers }, { sql, accounts, settings }) => {
  const shopper = await findShopper(accounts, headers);
  const cart = await readCart(sql, ownerOf(shopper));
  const response = Response.json({ ...cartJson(cart), ...(shopper.sessionEnded && { signedOut: true }) });
  if (isMiscounted(headers, cart)) {
    response.headers.set("Set-Cookie", countCookie(settings, shopper, cart));
  }
  return response;
});

export const POST = cartApi(addToCart, { minQuantity: 1 });
