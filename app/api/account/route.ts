import { readAddress } from "@/lib/accounts/address";
import { requireSession } from "@/lib/accounts/entry";
import { findShopper, ownerOf } from "@/lib/cart/shopper";
import { api } from "@/lib/http/api";
import { beforeParam } from "@/lib/http/query";
import { listOrders } from "@/lib/orders/read";
import { shop } from "@/lib/shop";

export const GET = api(async ({ headers }) => {
  const { sql } = shop();
  const shopper = await findShopper(shop(), headers);
  const session = requireSession(shopper);
  const { name, email } = session.user;
  const address = (await readAddress(sql, session)) ?? null;
  return Response.json({ name, email, address, ...(await listOrders(sql, [ownerOf(shopper)], beforeParam())) });
});
