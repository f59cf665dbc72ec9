import { isPooled } from "@cho-pho/cache/postgres";

/**
 * What postgres.js needs behind a transaction pooler. The next transaction may run in another session, which lacks our
 * named prepared statements. Supavisor before 2.10 also never answers a query that is pipelined behind others.
 */
const POOLER_OPTIONS = { prepare: "false", max_pipeline: "1" };

/** The URL to use for `url`'s server, with the options for a pooler if one stands in between. Its own options stay. */
export async function allowForPooler(url: string): Promise<string> {
  if (!(await isPooled(url))) return url;
  const given = new URLSearchParams(url.split("?")[1]);
  const added = new URLSearchParams(Object.entries(POOLER_OPTIONS).filter(([name]) => !given.has(name)));
  return added.size > 0 ? `${url}${url.includes("?") ? "&" : "?"}${added}` : url;
}
