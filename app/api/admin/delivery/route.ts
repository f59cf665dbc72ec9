import { adminApi } from "@/app/_handlers/admin";
import { listZones, saveZones, zonesRequest } from "@/lib/checkout/delivery/zones";
import { services } from "@/lib/origin/services";
import { readBody } from "@/lib/platform/http/api";

const BODY_LIMIT = 2 ** 20;

export const GET = adminApi(async () => Response.json(await listZones(services().sql)));

export const PUT = adminApi(async (request) =>
  Response.json(await saveZones(services().writer, await readBody(request, zonesRequest, BODY_LIMIT))),
);
