import { z } from "zod";
import { adminApi } from "@/app/_handlers/admin";
import { getImport, latestImports } from "@/lib/import/queries";
import { parseInput } from "@/lib/platform/http/parse";

const flag = z.stringbool("must be 1 or 0").default(false);
// Strict, because a misspelt dryRun would otherwise change the catalogue.
const query = z.strictObject({ dryRun: flag, overwrite: flag, name: z.string().optional() });

export const GET = adminApi(async (_, { sql }) => Response.json({ imports: await latestImports(sql) }));

export const POST = adminApi(async (request, { sql, shop, uploads, databaseUrl, wakeJobs }, admin) => {
  const asked = parseInput(query, Object.fromEntries(new URL(request.url).searchParams));
  const { id, ...preview } = await uploads.catalog(request, {
    ...asked,
    createdBy: admin.name,
    timeZone: (await shop.recent()).timeZone,
    databaseUrl,
  });
  if (id === undefined) return Response.json(preview);
  wakeJobs();
  return Response.json(
    { ...preview, ...(await getImport(sql, id)) },
    { status: 202, headers: { Location: `/api/admin/imports/${id}` } },
  );
});
