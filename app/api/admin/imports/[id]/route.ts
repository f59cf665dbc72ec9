import { adminApiFor } from "@/app/_handlers/admin";
import { getImport } from "@/lib/import/queries";

export const GET = adminApiFor("import", async (_, { id, sql }) => Response.json(await getImport(sql, id)));
