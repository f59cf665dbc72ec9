import { adminApi } from "@/app/_handlers/admin";
import { listZones, saveZones, zonesRequest } from "@/lib/checkout/delivery/zones";
import { readBody } from "@/lib/platform/http/api";

const BODY_LIMIT = 2 ** 20;

export const GET = adminApi(async (_, { sql }) => Response.json(await listZones(sql)));

export const PUT = adminApi(async (request, { writer }) =>
  Response.json(await saveZones(writer, await readBody(request, zonesRequest, BODY_LIMIT))),
);
