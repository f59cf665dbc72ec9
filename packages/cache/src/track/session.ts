import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import type { Stamp } from "../memory/history.ts";
import { CONSOLE_LOG } from "../options.ts";
import { currentReads, Reads, shared } from "./reads.ts";
import { SERVER_SQL, type Server } from "./server.ts";
import { lend } from "./sharing.ts";
import { changesSearchPath, type Effect, effectOf, type StatementText, splitStatements } from "./sql-text.ts";
import { UNCACHEABLE } from "./tags.ts";
import type { Statement, Tracker } from "./tracker.ts";

/** What a driver sends to PostgreSQL. The text may hold several statements. */
export interface Sent {
  text: string;
  parameters: readonly unknown[];
  /** The oids of the parameters' types, with 0 for those that PostgreSQL is left to infer. */
  types?: readonly number[];
}

export interface Connection {
  /** Runs a query of the library's own, ahead of whatever is sent after it, and gives the first column of its row. */
  ask(text: string): PromiseLike<unknown>;
}

export interface Query<Result> {
  /** Undefined if the driver has yet to put the text together. */
  sent(): Sent[] | undefined;
  /** Sends it, on the reserved connection if one is given. */
  send(reserved?: Connection): Promise<Result>;
  /** For a pool that may give each query another connection. */
  reserve?(): Promise<Connection & { release(): void }>;
  /** Whether rows reach the app before the query has ended, as a cursor's do. */
  isStream?: boolean;
}

interface Transaction {
  /** Where each cache's feed was before it began. */
  began: Map<Tracker, Stamp>;
  hasWritten: boolean;
}

const REPLICA_POLL_MS = 10;

const texts = new LRUCache<string, StatementText[]>({
  maxSize: 2_000_000,
  sizeCalculation: (_, text) => text.length + 200,
});

function statementsOf(sent: readonly Sent[] = []): Statement[] {
  return sent.flatMap(({ text, parameters, types = [] }) => {
    const parsed = texts.get(text) ?? splitStatements(text);
    texts.set(text, parsed);
    return parsed.map((each) => ({ ...each, effect: effectOf(each), parameters, types }));
  });
}

let hasWarned = false;

function warnOfNoDatabase(): void {
  if (!hasWarned)
    CONSOLE_LOG.warn({}, "What is made from tracked queries is not cached, because DATABASE_URL is not set");
  hasWarned = true;
}

/** Resolves once no process can serve what a commit has replaced, so that the writer's next request sees it. */
async function settle(): Promise<void> {
  shared.framework?.onWrite();
  const settled = Promise.all([...shared.trackers].map((tracker) => tracker.settle()));
  // That takes a second while the cache is cut off. It then serves nothing here, so only the response has to wait.
  const isCutOff = [...shared.trackers].every((tracker) => !tracker.isFresh());
  if (!isCutOff || !shared.framework?.holdResponse(settled)) await settled;
}

/** The queries of one connection, or of one pool's interchangeable connections. Each driver reports them here. */
export class Session {
  #transaction: Transaction | undefined;
  /** What the connection last said of itself, which holds until the cache begins a new epoch. */
  #known: { epoch: string; server: Server } | undefined;
  /** Pending while a read waits to be sent. Later queries keep their place behind it. */
  #turn: Promise<unknown> | undefined;

  constructor(
    private readonly connection: Connection,
    /** `varies` says that its connections differ, in their server or their search path. */
    readonly pool: { varies: boolean },
    private readonly isOrdered: boolean,
  ) {}

  get isInTransaction(): boolean {
    return this.#transaction !== undefined;
  }

  begin(): void {
    const began = new Map([...shared.trackers].map((tracker) => [tracker, tracker.stamp()]));
    this.#transaction ??= { began, hasWritten: false };
  }

  async committed(): Promise<void> {
    const hasWritten = this.#transaction?.hasWritten;
    this.#transaction = undefined;
    if (hasWritten) await settle();
  }

  /** Sends a query. Its result is given only once the value that is being made has its tags. */
  run<Result>(query: Query<Result>): Promise<Result> {
    const reads = currentReads();
    const known = query.sent() && statementsOf(query.sent());
    const mayRead = !known || known.some(({ effect }) => effect === "read" || effect === "write");
    const start = (): Promise<Result> => {
      if (known?.some(({ effect }) => effect === "begin")) this.begin();
      const transaction = this.#transaction;
      const send = (): Promise<Result> => (reads && mayRead ? this.#read(query, reads, known) : query.send());
      const result = shared.framework ? shared.framework.detach(send) : send();
      if (known) return this.#afterwards(result, known, transaction);
      const noted = (): Promise<Result> => this.#afterwards(result, statementsOf(query.sent()), transaction);
      return result.then(noted, noted);
    };
    const result = this.#turn ? this.#inTurn(start) : start();
    if (!mayRead) return result;
    // Nothing is known of a query that ran outside of any cached value, so one that uses its rows is uncacheable.
    const lender = reads ?? new Reads();
    if (!reads) lender.add([UNCACHEABLE]);
    return new Promise((resolve, reject) => {
      // With no other value being made, none can be waiting for these rows.
      const deliver = (end: () => void): void =>
        shared.framework || shared.collecting > (reads ? 1 : 0) ? lend(lender, end) : end();
      result.then(
        (value) => deliver(() => resolve(value)),
        (error) => deliver(() => reject(error)),
      );
    });
  }

  async #inTurn<Result>(start: () => Promise<Result>): Promise<Result> {
    while (this.#turn) await this.#turn;
    return start();
  }

  /** Notes what the statements do to the connection, and makes a commit wait until the caches have seen it. */
  async #afterwards<Result>(result: Promise<Result>, statements: Statement[], began: Transaction | undefined) {
    let [transaction, isCommit] = [began, false];
    for (const statement of statements) {
      const effect = this.#effectOf(statement);
      if (changesSearchPath(statement, statement.parameters)) this.pool.varies = true;
      if (effect === "write" && transaction) transaction.hasWritten = true;
      isCommit ||= transaction ? effect === "commit" && transaction.hasWritten : effect === "write";
      const ends = effect === "commit" || effect === "rollback";
      if (ends) this.#transaction = undefined;
      if (effect === "begin" || (ends && statement.words.includes("chain"))) this.begin();
      if (ends || effect === "begin") transaction = this.#transaction;
    }
    const value = await result;
    if (isCommit) await settle();
    return value;
  }

  #effectOf({ effect, calls }: Statement): Effect {
    const mayWrite = effect === "read" && [...shared.trackers].some((tracker) => tracker.mayWrite(calls));
    return mayWrite ? "write" : effect;
  }

  async #read<Result>(query: Query<Result>, reads: Reads, known: Statement[] | undefined): Promise<Result> {
    const { tracker } = reads;
    if (!tracker || query.isStream) {
      reads.add([UNCACHEABLE]);
      if (tracker) void tracker.refuse(known, "its rows are streamed");
      else if (!shared.framework?.isBuilding) warnOfNoDatabase();
      return query.send();
    }
    reads.since ??= tracker.stamp();
    const transaction = this.#transaction;
    const usual = this.#usualServer(tracker);
    let server: Promise<Server>;
    let result: Promise<Result>;
    if (usual) [server, result] = [Promise.resolve(usual), query.send()];
    // Nothing in a transaction is held back, because the driver may send its end at any time.
    else if (transaction) [server, result] = [this.#askServer(this.connection), query.send()];
    else {
      const sending = this.#sendWhenReady(query, tracker, known);
      if (this.isOrdered) this.#turn = sending.catch(() => {}).then(() => (this.#turn = undefined));
      ({ server, result } = await sending);
    }
    const statements = known ?? result.then(() => statementsOf(query.sent()));
    const tags = Promise.all([statements, server]).then((found) =>
      tracker.tagsOf(...found, transaction?.began.get(tracker)),
    );
    const [answer, found] = await Promise.allSettled([result, tags]);
    if (answer.status === "fulfilled" && found.status === "rejected") tracker.report(found.reason);
    // The app may catch an error and cache a fallback, which no write would replace.
    reads.add(answer.status === "fulfilled" && found.status === "fulfilled" ? found.value : [UNCACHEABLE]);
    return result;
  }

  /** The server, unless the connection has to be asked before each read. */
  #usualServer(tracker: Tracker): Server | undefined {
    const { epoch, server } = this.#known ?? {};
    const isUsual = epoch === tracker.stamp().epoch && !server?.replayed && !this.pool.varies && !this.#transaction;
    return isUsual ? server : undefined;
  }

  #askServer(connection: Connection): Promise<Server> {
    const server = Promise.resolve(connection.ask(SERVER_SQL)).then((json) => JSON.parse(String(json)) as Server);
    server.catch(() => {});
    return server;
  }

  /** Asks the connection what it is connected to. A replica is given a moment to replay the changes that matter. */
  async #sendWhenReady<Result>(query: Query<Result>, tracker: Tracker, known: Statement[] | undefined) {
    const { epoch } = tracker.stamp();
    const reserved = await query.reserve?.();
    let server = this.#askServer(reserved ?? this.connection);
    try {
      this.#known = { epoch, server: await server };
      while (await tracker.isWorthWaiting(known, await server)) {
        await sleep(REPLICA_POLL_MS);
        server = this.#askServer(reserved ?? this.connection);
      }
    } catch {
      // The query's own outcome is what the app gets.
    }
    const result = query.send(reserved).finally(() => reserved?.release());
    result.catch(() => {});
    return { server, result };
  }
}
