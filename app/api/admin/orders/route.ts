import { adminApi } from "@/app/_handlers/admin";
import { listOrders } from "@/lib/checkout/orders/read";
import { services } from "@/lib/origin/services";
import { beforeParam } from "@/lib/platform/http/query";

export const GET = adminApi(async () => Response.json(await listOrders(services().sql, "everyone", beforeParam())));
