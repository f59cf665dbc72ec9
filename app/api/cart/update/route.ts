import { cartApi } from "@/app/_handlers/cart-api";
import { updateCart } from "@/lib/checkout/cart/edit";

export const POST = cartApi(updateCart, { minQuantity: 0 });
