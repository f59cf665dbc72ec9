import { adminApiFor } from "@/app/_handlers/admin";
import { getJob } from "@/lib/price-jobs/queries";

export const GET = adminApiFor("job", async (_, { id, sql }) => Response.json(await getJob(sql, id)));
