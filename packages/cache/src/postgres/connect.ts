import postgres from "postgres";

export type Sql = postgres.Sql;

/** A small pool that also works through a pooler in transaction mode: it names no statement and pipelines none. */
export function connectDatabase(url: string, options: postgres.Options<Record<string, never>> = {}): Sql {
  if (!/^postgres(ql)?:\/\//.test(url)) throw new Error("DATABASE_URL must be a postgres:// or postgresql:// URL");
  return postgres(url, {
    max: 1,
    prepare: false,
    max_pipeline: 1,
    connect_timeout: 3,
    query_timeout: 3,
    cancel_timeout: 1,
    backoff: () => 0.1,
    onnotice: () => {},
    connection: { application_name: "cho-pho-cache" },
    ...options,
  });
}

/**
 * Whether a pooler such as PgBouncer stands in between, so that the next transaction may run in another session. A
 * pooler gives itself away by greeting us with a process id of its own making. `?prepare=false` says so outright.
 */
export async function isPooled(url: string): Promise<boolean> {
  if (/[?&]prepare=false/.test(url)) return true;
  const sql = connectDatabase(url);
  const result = await sql<[{ pid: number }]>`SELECT pg_backend_pid() AS pid`.finally(() => sql.end());
  return result[0].pid !== result.state.pid;
}

export const identifier = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** The E form means the same whatever `standard_conforming_strings` says. */
export const literal = (text: string): string => `E'${text.replaceAll("\\", "\\\\").replaceAll("'", "''")}'`;

/** Whether the statement gave way to a transaction that held its lock, and may simply be tried again. */
export const gaveWay = (error: unknown): boolean => /^(55P03|40P01)$/.test((error as postgres.PostgresError).code);
