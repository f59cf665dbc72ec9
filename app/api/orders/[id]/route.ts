import { api } from "@/app/_handlers/api";
import { findShopper, ownersOf } from "@/lib/checkout/cart/shopper";
import { readOrder } from "@/lib/checkout/orders/read";
import { services } from "@/lib/origin/services";
import { parseId } from "@/lib/platform/http/parse";

export const GET = api<{ id: string }>(async ({ headers }, { id }) => {
  const owners = ownersOf(await findShopper(services().accounts, headers));
  return Response.json(await readOrder(services().sql, owners, parseId(id, "order id")));
});
