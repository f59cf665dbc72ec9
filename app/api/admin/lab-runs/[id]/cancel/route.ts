import { adminApiFor } from "@/app/_handlers/admin";
import { cancelRun } from "@/learn/lab/runs";

export const POST = adminApiFor("run", async (_, { id, sql }) => Response.json(await cancelRun(sql, id)));
