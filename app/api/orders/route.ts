import { api } from "@/app/_handlers/api";
import { findShopper } from "@/lib/checkout/cart/shopper";
import { guestOwners } from "@/lib/checkout/orders/guest";
import { listOrders } from "@/lib/checkout/orders/read";
import { beforeParam } from "@/lib/platform/http/query";

export const GET = api(async ({ headers }, { sql, accounts }) => {
  const owners = guestOwners(await findShopper(accounts, headers));
  return Response.json(await listOrders(sql, owners, beforeParam()));
});
