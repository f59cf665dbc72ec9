import { adminApi } from "@/app/_handlers/admin";
import { readOrder } from "@/lib/checkout/orders/read";
import { services } from "@/lib/origin/services";
import { parseId } from "@/lib/platform/http/parse";

export const GET = adminApi<{ id: string }>(async (_request, { id }) =>
  Response.json(await readOrder(services().sql, "everyone", parseId(id, "order id"))),
);
