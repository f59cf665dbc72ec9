import { adminApi } from "@/app/_handlers/admin";
import { readTraffic, startTraffic, stopTraffic, trafficOrder } from "@/learn/dashboard/traffic";
import { readBody } from "@/lib/platform/http/api";

export const POST = adminApi(async (request, { sql }) => {
  await startTraffic(sql, await readBody(request, trafficOrder));
  return Response.json(await readTraffic(sql), { status: 202 });
});

export const DELETE = adminApi(async (_, { sql }) => {
  await stopTraffic(sql);
  return Response.json(await readTraffic(sql));
});
