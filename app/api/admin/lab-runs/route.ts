import { z } from "zod";
import { adminApi } from "@/app/_handlers/admin";
import { EXPERIMENT_NAMES } from "@/learn/lab/model/catalogue";
import { parameterSchema, queueRun } from "@/learn/lab/runs";
import { readBody } from "@/lib/platform/http/api";
import { parseInput } from "@/lib/platform/http/parse";

const body = z.strictObject({ experiment: z.enum(EXPERIMENT_NAMES), parameters: z.unknown().default({}) });

export const POST = adminApi(async (request, { sql }) => {
  const { experiment, parameters } = await readBody(request, body);
  const run = await queueRun(sql, experiment, parseInput(parameterSchema(experiment), parameters));
  return Response.json(run, { status: 202 });
});
