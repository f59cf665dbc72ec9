import { api } from "@/app/_handlers/api";
import { findShopper } from "@/lib/checkout/cart/shopper";
import { guestOwners } from "@/lib/checkout/orders/guest";
import { listOrders } from "@/lib/checkout/orders/read";
import { services } from "@/lib/origin/services";
import { beforeParam } from "@/lib/platform/http/query";

export const GET = api(async ({ headers }) => {
  const owners = guestOwners(await findShopper(services().accounts, headers));
  return Response.json(await listOrders(services().sql, owners, beforeParam()));
});
