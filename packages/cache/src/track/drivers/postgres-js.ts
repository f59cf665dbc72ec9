// postgres.js 3 and 4. A query is a promise that is sent when something first awaits it, and may instead become a
// fragment of another.
import { currentReads, type Reads } from "../reads.ts";
import { type Connection, type Sent, Session } from "../session.ts";

type Call = (...args: unknown[]) => unknown;

interface PendingQuery extends Promise<unknown[][]> {
  handler: Call;
  handle(): void;
  values(): PendingQuery;
  execute(): PendingQuery;
  executed: boolean;
  tagged: boolean;
  strings: string[];
  args: unknown[];
  cursorFn?: unknown;
  forEachFn?: unknown;
  streaming?: boolean;
  /** Version 4 can put the text together at any time. */
  build?(): { text: string; values: unknown[]; oids: number[] };
  parts?: PendingQuery[];
  /** Version 3 has these once the query is on its way. */
  string?: string;
  parameters?: unknown[];
  statement?: { types: number[] };
}

export interface PostgresJs extends Call {
  unsafe(text: string): PendingQuery;
  reserve(): Promise<PostgresJs & { release(): void }>;
  options: { host: string[] };
}

function sentBy(query: PendingQuery): Sent[] | undefined {
  if (query.parts) return query.parts.flatMap((part) => sentBy(part) ?? []);
  // A file's text has yet to be read.
  if (query.strings.length === 0) return undefined;
  if (query.build) {
    const { text, values, oids } = query.build();
    return [{ text, parameters: values, types: oids }];
  }
  if (query.string) return [{ text: query.string, parameters: query.parameters ?? [], types: query.statement?.types }];
  // A boolean, a date or a wrapped value names its own type, which decides how PostgreSQL reads the text.
  const isPlain = (value: unknown): boolean => value === null || /^(string|number)$/.test(typeof value);
  const isKnown = query.tagged ? query.args.length === 0 : query.args.every(isPlain);
  return isKnown ? [{ text: query.strings[0] as string, parameters: query.args }] : undefined;
}

const connectionOf = (sql: PostgresJs): Connection & { sql: PostgresJs } => ({
  sql,
  ask: (text) =>
    sql
      .unsafe(text)
      .values()
      .execute()
      .then((rows) => rows[0]?.[0]),
});

function trackQuery(query: PendingQuery, session: Session, pool: PostgresJs | undefined): void {
  const { handle, then } = query;
  let result: Promise<unknown> | undefined;
  let owner: Reads | undefined;

  function send(reserved?: Connection): Promise<unknown> {
    if (reserved) query.handler = (reserved as ReturnType<typeof connectionOf>).sql.unsafe("").handler;
    handle.call(query);
    return then.call(query, (rows) => rows);
  }

  async function reserve() {
    const sql = await (pool as PostgresJs).reserve();
    return { ...connectionOf(sql), release: () => sql.release() };
  }

  function sent(): Sent[] | undefined {
    try {
      return sentBy(query);
    } catch {
      // The driver rejects the query with the same error.
      return undefined;
    }
  }

  query.handle = () => {
    if (result || query.executed) return;
    owner = currentReads();
    const isStream = Boolean(query.cursorFn || query.forEachFn || query.streaming);
    const canMove = pool && query.strings.length > 0;
    result = session.run({ sent, send, isStream, reserve: canMove ? reserve : undefined });
    // As with the driver's own promise, a failure that nobody awaits is the transaction's to report.
    result.catch(() => {});
  };
  // biome-ignore lint/suspicious/noThenProperty: the query is a promise already.
  query.then = ((...reactions: Parameters<typeof then>) => {
    query.handle();
    const reader = currentReads();
    if (result && reader && reader !== owner) {
      const borrow = (): void => reader.borrow(owner);
      result.then(borrow, borrow);
    }
    return result ? result.then(...(reactions as [])) : then.apply(query, reactions);
  }) as typeof then;
}

/** `isPool` is false for the `sql` of a transaction or of a reserved connection. */
function wrap(sql: PostgresJs, session: Session, isPool: boolean): PostgresJs {
  function tracked(made: unknown): unknown {
    if (made instanceof Promise) trackQuery(made as PendingQuery, session, isPool ? sql : undefined);
    return made;
  }

  const pinned = (own: PostgresJs): Session => new Session(connectionOf(own), session.pool, true);

  /** `begin` and `savepoint` give their callback another `sql`. */
  const scope =
    (start: Call) =>
    (...args: unknown[]) => {
      const [first] = args;
      const work = (Array.isArray(first) ? (inner: Call) => inner(...args) : args.at(-1)) as Call;
      const options = Array.isArray(first) ? [] : args.slice(0, -1);
      let inner = session;
      const result = start(...options, (own: PostgresJs) => {
        if (!inner.isInTransaction || isPool) inner = pinned(own);
        inner.begin();
        return work(wrap(own, inner, false));
      }) as Promise<unknown>;
      return derive(result, async (value) => {
        if (inner !== session) await inner.committed();
        return value;
      });
    };

  function query(method: Call): Call {
    return (...args) => tracked(method(...args));
  }

  const wrappers: Record<string | symbol, (method: Call) => Call> = {
    unsafe: query,
    file: query,
    batch: query,
    begin: scope,
    savepoint: scope,
    reserve: (method) => () => derive(method() as Promise<PostgresJs>, (own) => wrap(own, pinned(own), false)),
  };
  return new Proxy(sql, {
    apply: (target, _, args) => tracked(target(...args)),
    get(target, name) {
      const member = Reflect.get(target, name);
      return member && Object.hasOwn(wrappers, name) ? wrappers[name]?.(member) : member;
    },
  });
}

/** Version 4 puts `cancel` and `signal` on the promises of `begin` and `reserve`. */
function derive<T, U>(promise: Promise<T> & { cancel?: Call; signal?: Call }, next: (value: T) => U) {
  const { cancel, signal } = promise;
  const derived = promise.then(next);
  return signal ? Object.assign(derived, { cancel, signal: (given: unknown) => signal(given) && derived }) : derived;
}

export function trackPostgresJs(sql: PostgresJs): PostgresJs {
  // Several hosts may be a primary and its replicas. With one connection, the app may rely on its queries' order.
  const { host, max } = sql.options as PostgresJs["options"] & { max: number };
  return wrap(sql, new Session(connectionOf(sql), { varies: host.length > 1 }, max === 1), true);
}
