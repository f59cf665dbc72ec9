// `track` makes a cached value depend on what its queries read.
//
//   drivers/    hand each query of the app's client to `session.ts`, which sends it and holds back its result
//   reads.ts    says which value is being made, and `sharing.ts` finds the others that use the same rows
//   tracker.ts  gives the query's tags, from `analysis/` (once for each text), `rows.ts` and `tags.ts`
import { type NodePostgres, trackNodePostgres } from "./drivers/node-postgres.ts";
import { type PostgresJs, trackPostgresJs } from "./drivers/postgres-js.ts";
import { shared } from "./reads.ts";

const tracked = new WeakSet<object>();

/** Takes a postgres.js client or a node-postgres pool, and returns it for use as before. */
export function track<Client extends object>(client: Client): Client {
  if (tracked.has(client)) return client;
  const { unsafe, options, connect, query } = (client ?? {}) as Partial<PostgresJs & NodePostgres>;
  let result: object = client;
  if (typeof client === "function" && unsafe && options?.host)
    result = trackPostgresJs(client as unknown as PostgresJs);
  else if (typeof connect === "function" && typeof query === "function") trackNodePostgres(client as NodePostgres);
  else throw new TypeError("track takes a postgres.js client or a node-postgres pool. Give its result to your ORM");
  shared.isUsed = true;
  tracked.add(result);
  return result as Client;
}
