import { api } from "@/app/_handlers/api";
import { cartApi } from "@/app/_handlers/cart-api";
import { countCookie, isMiscounted } from "@/lib/checkout/cart/count";
import { addToCart } from "@/lib/checkout/cart/edit";
import { cartJson, readCart } from "@/lib/checkout/cart/read";
import { findShopper, ownerOf } from "@/lib/checkout/cart/shopper";
import { services } from "@/lib/origin/services";

export const GET = api(async ({ headers }) => {
  const shopper = await findShopper(services().accounts, headers);
  const cart = await readCart(services().sql, ownerOf(shopper));
  const response = Response.json({ ...cartJson(cart), ...(shopper.sessionEnded && { signedOut: true }) });
  if (isMiscounted(headers, cart)) {
    response.headers.set("Set-Cookie", countCookie(services().settings, shopper, cart));
  }
  return response;
});

export const POST = cartApi(addToCart, { minQuantity: 1 });
