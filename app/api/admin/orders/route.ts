import { adminApi } from "@/app/_handlers/admin";
import { findOrders, requestedOrders } from "@/lib/admin/orders/search";
import { services } from "@/lib/origin/services";

export const GET = adminApi(async () => Response.json(await findOrders(services().sql, requestedOrders())));
