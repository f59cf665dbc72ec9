import { connect } from "./client";

/**
 * What postgres.js needs behind a transaction pooler. The next transaction may run in another session, which lacks our
 * named prepared statements. Supavisor before 2.10 also never answers a query that is pipelined behind others.
 */
const POOLER_OPTIONS = { prepare: "false", max_pipeline: "1" };

/** The URL to use for `url`'s server, with the options for a pooler if one stands in between. Its own options stay. */
export async function allowForPooler(url: string): Promise<string> {
  const given = new URLSearchParams(url.split("?")[1]);
  if (given.get("prepare") !== "false" && !(await isPooler(url))) return url;
  const added = new URLSearchParams(Object.entries(POOLER_OPTIONS).filter(([name]) => !given.has(name)));
  return added.size > 0 ? `${url}${url.includes("?") ? "&" : "?"}${added}` : url;
}

/** A pooler gives itself away by greeting us with a process id of its own making. */
async function isPooler(url: string): Promise<boolean> {
  const sql = connect(url, { max: 1, prepare: false, max_pipeline: 1 });
  const result = await sql<[{ pid: number }]>`SELECT pg_backend_pid() AS pid`.finally(() => sql.end());
  return result[0].pid !== result.state.pid;
}
