import { cartApi } from "@/app/_handlers/cart-api";
import { countCookie, isMiscounted } from "@/lib/checkout/cart/count";
import { addToCart } from "@/lib/checkout/cart/edit";
import { cartJson, readCart } from "@/lib/checkout/cart/read";
import { findShopper, ownerOf } from "@/lib/checkout/cart/shopper";
import { shop } from "@/lib/origin/services";
import { api } from "@/lib/platform/http/api";

export const GET = api(async ({ headers }) => {
  const shopper = await findShopper(shop(), headers);
  const cart = await readCart(shop().sql, ownerOf(shopper));
  const response = Response.json({ ...cartJson(cart), ...(shopper.sessionEnded && { signedOut: true }) });
  if (isMiscounted(headers, cart)) {
    response.headers.set("Set-Cookie", countCookie(shop().settings, shopper, cart));
  }
  return response;
});

export const POST = cartApi(addToCart, { minQuantity: 1 });
