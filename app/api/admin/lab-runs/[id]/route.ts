import { adminApiFor } from "@/app/_handlers/admin";
import { findRun } from "@/learn/lab/runs";

export const GET = adminApiFor("run", async (_, { id, sql }) => Response.json(await findRun(sql, id)));
