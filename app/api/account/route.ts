import { api } from "@/app/_handlers/api";
import { requireSession } from "@/app/api/account/entry";
import { findShopper, ownerOf } from "@/lib/checkout/cart/shopper";
import { readAddress } from "@/lib/checkout/orders/address";
import { listOrders } from "@/lib/checkout/orders/read";
import { beforeParam } from "@/lib/platform/http/query";

export const GET = api(async ({ headers }, { sql, accounts }) => {
  const shopper = await findShopper(accounts, headers);
  const session = requireSession(shopper);
  const { name, email, emailVerified } = session.user;
  const address = (await readAddress(sql, session)) ?? null;
  return Response.json({
    name,
    email,
    emailVerified,
    address,
    ...(await listOrders(sql, [ownerOf(shopper)], beforeParam())),
  });
});
