import { api } from "@/app/_handlers/api";
import { findShopper, ownersOf } from "@/lib/checkout/cart/shopper";
import { openOrder } from "@/lib/checkout/orders/link";
import { parseId } from "@/lib/platform/http/parse";
import { queryParam } from "@/lib/platform/http/query";

export const GET = api<{ id: string }>(async ({ headers }, { id, sql, accounts }) => {
  const viewer = { owners: ownersOf(await findShopper(accounts, headers)), key: queryParam("key") };
  return Response.json((await openOrder(sql, accounts.linkSecret, viewer, parseId(id, "order id"))).order);
});
