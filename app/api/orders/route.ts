import { findShopper } from "@/lib/checkout/cart/shopper";
import { guestOwners } from "@/lib/checkout/orders/guest";
import { listOrders } from "@/lib/checkout/orders/read";
import { shop } from "@/lib/origin/services";
import { api } from "@/lib/platform/http/api";
import { beforeParam } from "@/lib/platform/http/query";

export const GET = api(async ({ headers }) => {
  const owners = guestOwners(await findShopper(shop(), headers));
  return Response.json(await listOrders(shop().sql, owners, beforeParam()));
});
