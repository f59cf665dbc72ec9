import { adminApi } from "@/app/_handlers/admin";
import { spreadsheet } from "@/app/_handlers/spreadsheet";
import { writeOrders } from "@/lib/admin/orders/export";
import { requestedOrders } from "@/lib/admin/orders/query";
import { allOrders } from "@/lib/admin/orders/search";

export const GET = adminApi(async (_, { sql, shop }) => {
  const { timeZone } = await shop.recent();
  const orders = allOrders(sql, requestedOrders(timeZone));
  return spreadsheet("orders", (format) => writeOrders(format, orders, timeZone));
});
