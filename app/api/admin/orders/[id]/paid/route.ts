import { orderStepApi } from "@/app/_handlers/admin";
import { markPaid } from "@/lib/admin/orders/fulfil";

export const POST = orderStepApi((_, { id, writer }, admin) => markPaid(writer, id, admin.name));
