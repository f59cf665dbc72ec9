import { join } from "node:path";
import { install } from "@cho-pho/cache/postgres";
import { connect } from "@/db/client";
import { migrate } from "@/db/migrate";
import { CACHE_CONFIG } from "@/lib/cached";
import { ROOT } from "@/lib/platform/paths";

/** Applies the migrations that the database lacks, and returns their names. Then it brings the cache's triggers in line. */
export async function updateSchema(url: string): Promise<string[]> {
  const sql = connect(url, { max: 1, query_timeout: 0 });
  const applied = await migrate(sql, join(ROOT, "db/migrations")).finally(() => sql.end());
  await install(url, CACHE_CONFIG, { app: "cho-pho" });
  return applied;
}
