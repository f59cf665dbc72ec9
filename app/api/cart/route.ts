import { cartApi } from "@/lib/cart/cart-api";
import { countCookie, isMiscounted } from "@/lib/cart/count";
import { addToCart } from "@/lib/cart/edit";
import { cartJson, readCart } from "@/lib/cart/read";
import { findShopper, ownerOf } from "@/lib/cart/shopper";
import { api } from "@/lib/http/api";
import { shop } from "@/lib/shop";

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
