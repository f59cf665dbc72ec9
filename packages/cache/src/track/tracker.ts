import { AsyncLocalStorage } from "node:async_hooks";
import { LRUCache } from "lru-cache";
import type { Stamp, TagHistory } from "../memory/history.ts";
import type { Log } from "../options.ts";
import { connectDatabase, type Sql } from "../postgres/connect.ts";
import { isCurrent } from "../read/fence.ts";
import { TRUST_MS } from "../trust.ts";
import type { Catalog } from "./analysis/catalog.ts";
import { textOf } from "./analysis/index.ts";
import { NotYetWatched, Queries } from "./queries.ts";
import { shared } from "./reads.ts";
import { Marks } from "./replicas.ts";
import { rowsOf } from "./rows.ts";
import type { Server } from "./server.ts";
import type { Effect, StatementText } from "./sql-text.ts";
import { scanTags, UNCACHEABLE } from "./tags.ts";

export interface Statement extends StatementText {
  effect: Effect;
  parameters: readonly unknown[];
  types: readonly number[];
}

interface TrackerParts {
  url: string;
  history: TagHistory;
  log: Log;
  isFresh(): boolean;
  settle(): Promise<void>;
}

/** A cache's side of `track`: it gives the tags of the queries that a tracked client reports. */
export class Tracker {
  readonly #sql: Sql;
  readonly #marks: Marks;
  readonly #logged = new LRUCache<string, true>({ max: 200 });
  /** Next.js abandons a prerender that reads the clock or a random number, so the work runs outside of its context. */
  readonly #outside = AsyncLocalStorage.snapshot();
  #current: { epoch: string; queries: Queries } | undefined;

  constructor(private readonly parts: TrackerParts) {
    // It connects only when it is used. The app's own pool may have no connection to spare, or be on a replica.
    this.#sql = connectDatabase(parts.url, { max: 4, idle_timeout: 30 });
    this.#marks = new Marks(this.#sql, parts.history);
    shared.trackers.add(this);
  }

  stamp(): Stamp {
    return this.parts.history.stamp();
  }

  isCurrent(stamp: Stamp, tags: readonly string[]): boolean {
    return isCurrent(this.parts.history, { ...stamp, checkedAt: stamp.position, tags: [...tags] });
  }

  isFresh(): boolean {
    return this.parts.isFresh();
  }

  settle(): Promise<void> {
    return this.#outside(this.parts.settle);
  }

  /** Whether a `SELECT` that calls functions of these names may write. Until the catalogue is read, any may. */
  mayWrite(calls: readonly string[]): boolean {
    if (calls.length === 0) return false;
    const { writers, readCatalog } = this.#queries;
    if (writers) return calls.some((name) => writers.has(name));
    // With no triggers there is no catalogue either, and reads must not each wait for a write to settle.
    if (this.isFresh()) this.#outside(readCatalog).catch(() => {});
    return this.isFresh();
  }

  /** The tags of a query's result. `began` is where the feed was before its transaction, if it is in one. */
  tagsOf(statements: Statement[], server: Server, began?: Stamp): Promise<string[]> {
    return this.#outside(async () => {
      const tags = await this.#tagsOf(statements, server);
      if (server.hasWritten) return this.refuse(statements, "its transaction has written, and may yet be rolled back");
      // The connection's default may be such a level, but then a query outside of a transaction has its own snapshot.
      if (server.keepsSnapshot && began) {
        if (server.replayed) return this.refuse(statements, "it is in a transaction that keeps a replica's snapshot");
        if (!this.isCurrent(began, tags)) return [...tags, UNCACHEABLE];
      }
      return server.replayed && (await this.#missingFrom(server, tags)) ? [...tags, UNCACHEABLE] : tags;
    });
  }

  /** Whether a replica lacks a change that the query needs, and has lacked it for under a second. */
  isWorthWaiting(statements: Statement[] | undefined, server: Server): Promise<boolean> {
    return this.#outside(async () => {
      if (!server.replayed) return false;
      const tags = statements && (await this.#tagsOf(statements, server));
      const mark = !tags?.includes(UNCACHEABLE) && (await this.#missingFrom(server, tags));
      return Boolean(mark && performance.now() < mark.takenAt + TRUST_MS);
    });
  }

  refuse(statements: Statement[] | undefined, reason: string): Promise<string[]> {
    const text = statements?.map(textOf).join("; ") ?? "(its text is not known)";
    return this.#outside(async () => [(await this.#queries.refuse(text, reason)).tag, UNCACHEABLE]);
  }

  /** Logs once why a query's tags could not be found. */
  report(err: Error): void {
    if (err instanceof NotYetWatched || this.#logged.has(err.message)) return;
    this.#logged.set(err.message, true);
    this.#outside(() =>
      this.parts.log.warn({ err }, "A value was not cached, because its query could not be analysed"),
    );
  }

  async close(): Promise<void> {
    shared.trackers.delete(this);
    await this.#sql.end({ timeout: 1 });
  }

  get #queries(): Queries {
    const { history, log } = this.parts;
    if (this.#current?.epoch !== history.epoch)
      this.#current = { epoch: history.epoch, queries: new Queries(this.#sql, log, this.#logged) };
    return this.#current.queries;
  }

  async #tagsOf(statements: Statement[], server: Server): Promise<string[]> {
    const queries = this.#queries;
    const { database, startedAt } = await queries.primary();
    if (server.database !== database || (!server.replayed && server.startedAt !== startedAt))
      return this.refuse(statements, "it ran on another database than DATABASE_URL");
    const tags: string[] = [];
    for (const [at, statement] of statements.entries()) {
      if (statement.effect !== "read" && statement.effect !== "write") continue;
      if (statements.slice(0, at).some(({ effect }) => effect === "other"))
        return this.refuse(statements, "one text both changes a setting and reads");
      const { tag, analysis } = await queries.learn(statement, server.schemas);
      if (!analysis) return [tag, UNCACHEABLE];
      const rows = await rowsOf(this.#sql, analysis.filters, statement.parameters);
      const { secret } = queries.catalog as Catalog;
      tags.push(tag, ...analysis.scans.flatMap((scan) => scanTags(scan, rows.get(scan), secret)));
    }
    return tags;
  }

  /** The mark of the latest change to the tags, or to anything if they are not known, if the replica is short of it. */
  async #missingFrom({ replayed }: Server, tags: readonly string[] | undefined) {
    const { history } = this.parts;
    const mark = await this.#marks.covering(tags ? history.lastChange(tags) : history.position);
    return BigInt(replayed as string) < mark.lsn ? mark : undefined;
  }
}
