import { seedIfEmpty } from "@/db/catalog/seed";
import { connect } from "@/db/client";
import { allowForPooler } from "@/db/pooler";
import { updateSchema } from "@/lib/origin/schema";
import { PICTURES } from "../build/build";

/** Migrates the database, and seeds it with `size` products if it is new. */
export async function prepareDatabase(url: string, size: number): Promise<void> {
  const usable = await allowForPooler(url).catch((error) => {
    throw new Error(`cannot reach PostgreSQL at DATABASE_URL: ${error.message || error.code}`);
  });
  await updateSchema(usable);
  const sql = connect(usable, { max: 1, query_timeout: 0 });
  try {
    await seedIfEmpty(sql, { size, picturesDir: PICTURES });
  } finally {
    await sql.end();
  }
}
