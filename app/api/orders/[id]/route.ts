import { findShopper, ownersOf } from "@/lib/checkout/cart/shopper";
import { readOrder } from "@/lib/checkout/orders/read";
import { shop } from "@/lib/origin/services";
import { api } from "@/lib/platform/http/api";
import { parseId } from "@/lib/platform/http/parse";

export const GET = api<{ id: string }>(async ({ headers }, { id }) => {
  const owners = ownersOf(await findShopper(shop(), headers));
  return Response.json(await readOrder(shop().sql, owners, parseId(id, "order id")));
});
