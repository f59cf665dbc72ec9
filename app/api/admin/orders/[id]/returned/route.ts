import { orderStepApi } from "@/app/_handlers/admin";
import { markReturned } from "@/lib/admin/orders/fulfil";

export const POST = orderStepApi((_, { id, write }, admin) => markReturned(write, id, admin.name));
