import { adminApi } from "@/app/_handlers/admin";
import { findOrders, requestedOrders } from "@/lib/admin/orders/search";

export const GET = adminApi(async (_, { sql }) => Response.json(await findOrders(sql, requestedOrders())));
