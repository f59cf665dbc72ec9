import { findShopper } from "@/lib/cart/shopper";
import { api } from "@/lib/http/api";
import { beforeParam } from "@/lib/http/query";
import { guestOwners } from "@/lib/orders/guest";
import { listOrders } from "@/lib/orders/read";
import { shop } from "@/lib/shop";

export const GET = api(async ({ headers }) => {
  const owners = guestOwners(await findShopper(shop(), headers));
  return Response.json(await listOrders(shop().sql, owners, beforeParam()));
});
