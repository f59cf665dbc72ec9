// node-postgres. A pool runs every query on a client that it gives out by `connect`, so those are what is tracked.
import { AsyncResource } from "node:async_hooks";
import { setImmediate } from "node:timers";
import { shared } from "../reads.ts";
import { type Sent, Session } from "../session.ts";

type Callback = (error: unknown, ...results: unknown[]) => void;

interface QueryConfig {
  text?: string;
  name?: string;
  values?: unknown[];
  callback?: Callback;
  /** A cursor or a stream. */
  submit?: unknown;
}

interface Client {
  query(...args: unknown[]): unknown;
}

export interface NodePostgres extends Client {
  connect(callback?: Callback): unknown;
  /** Only a pool has it. */
  totalCount?: number;
}

const TRACKED = Symbol.for("@cho-pho/cache/tracked");

function trackClient(client: Client & { [TRACKED]?: true }, pool: Session["pool"]): void {
  if (client[TRACKED]) return;
  client[TRACKED] = true;
  const query = client.query.bind(client) as (...args: unknown[]) => Promise<{ rows: unknown[][] }>;
  const ask = async (text: string): Promise<unknown> => (await query({ text, rowMode: "array" })).rows[0]?.[0];
  const session = new Session({ ask }, pool, true);
  /** A prepared statement may be run again by its name alone. */
  const prepared = new Map<string, string>();

  client.query = (...args: unknown[]) => {
    const config = (typeof args[0] === "string" ? { text: args[0] } : args[0]) as QueryConfig | undefined;
    if (!config) return query(...args);
    if (config.name && config.text) prepared.set(config.name, config.text);
    const text = config.text ?? prepared.get(config.name ?? "");
    const parameters = Array.isArray(args[1]) ? args[1] : (config.values ?? []);
    const sent = (): Sent[] | undefined => (text === undefined ? undefined : [{ text, parameters }]);
    if (config.submit) {
      session.run({ sent, isStream: true, send: async () => void query(...args) }).catch(() => {});
      return config;
    }
    const callback = (args.find((arg) => typeof arg === "function") as Callback | undefined) ?? config.callback;
    const send = () =>
      new Promise((resolve, reject) => {
        // The driver would write its callback into the app's own object.
        const copy = Object.create(config, { callback: { value: undefined, writable: true } });
        query(copy, parameters).then(resolve, reject);
      });
    const result = session.run({ sent, send });
    if (!callback) return result;
    result.then(
      (rows) => process.nextTick(callback, null, rows),
      (error) => process.nextTick(callback, error),
    );
    return undefined;
  };
}

/** Changes the pool in place, because Payload and others make their own and keep it. */
export function trackNodePostgres(pool: NodePostgres & { [TRACKED]?: true }): void {
  const state = { varies: false };
  // It may be a single client.
  if (pool.totalCount === undefined) trackClient(pool, state);
  if (pool[TRACKED]) return;
  pool[TRACKED] = true;
  const connect = pool.connect.bind(pool);

  function checkOut(callback: Callback): void {
    // A caller that has to wait is called back by whoever releases a client, in that one's context.
    const resume = AsyncResource.bind(callback);
    connect((error, client, ...rest) => {
      if (client) trackClient(client as Client, state);
      // Nor may it seem to have been woken by that one's rows.
      if (shared.lender) setImmediate(resume, error, client, ...rest);
      else resume(error, client, ...rest);
    });
  }

  pool.connect = (callback) =>
    callback
      ? checkOut(callback)
      : new Promise((resolve, reject) => checkOut((error, client) => (error ? reject(error) : resolve(client))));
}
