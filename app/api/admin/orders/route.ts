import { adminApi } from "@/app/_handlers/admin";
import { requestedOrders } from "@/lib/admin/orders/query";
import { findOrders } from "@/lib/admin/orders/search";
import { readTakings } from "@/lib/admin/orders/takings";

export const GET = adminApi(async (_, { sql, shop }) => {
  const query = requestedOrders((await shop.recent()).timeZone);
  const [found, takings] = await Promise.all([findOrders(sql, query), readTakings(sql, query)]);
  return Response.json({ ...found, totals: null, days: [], ...takings });
});
