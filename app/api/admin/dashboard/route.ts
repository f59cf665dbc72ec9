import { z } from "zod";
import { adminApi } from "@/app/_handlers/admin";
import { WINDOW_MINUTES } from "@/learn/dashboard/limits";
import { readDashboard } from "@/learn/dashboard/read";
import { parseInput } from "@/lib/platform/http/parse";
import { queryParam } from "@/lib/platform/http/query";

const query = z.object({ minutes: z.coerce.number().pipe(z.literal(WINDOW_MINUTES)) });

export const GET = adminApi(async (_, { sql }) => {
  const { minutes } = parseInput(query, { minutes: queryParam("minutes") || WINDOW_MINUTES[0] });
  return Response.json(await readDashboard(sql, minutes));
});
