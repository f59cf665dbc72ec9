import { api } from "@/app/_handlers/api";
import { receiveEvent } from "@/lib/checkout/payments/webhook";
import { readBytes } from "@/lib/platform/http/api";

const EVENT_LIMIT = 2 ** 20;

export const POST = api(async (request, services) => {
  await receiveEvent(services, await readBytes(request, EVENT_LIMIT), request.headers.get("stripe-signature") ?? "");
  return Response.json({ received: true });
});
