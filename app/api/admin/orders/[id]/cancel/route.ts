import { orderStepApi } from "@/app/_handlers/admin";
import { cancelOrder } from "@/lib/checkout/orders/cancel";

export const POST = orderStepApi((_, { id, ...services }, admin) => cancelOrder(services, id, admin.name));
