import { hash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import type { Log } from "../options.ts";
import { YIELD } from "../postgres/configure.ts";
import { gaveWay, type Sql } from "../postgres/connect.ts";
import { TRUST_MS } from "../trust.ts";
import { coalesce } from "../util/wait.ts";
import { type Catalog, Unfollowable, UnknownRelation } from "./analysis/catalog.ts";
import { type Analysis, analyse, parse, textOf } from "./analysis/index.ts";
import { SERVER_SQL, type Server } from "./server.ts";
import { kindsOf, QUERY_PREFIX } from "./tags.ts";
import type { Statement } from "./tracker.ts";

/** What is known of one query's text. */
export interface Learned {
  /** Names the query among a value's tags. */
  tag: string;
  /** Undefined if the query cannot be followed. */
  analysis?: Analysis;
}

const MAX_QUERIES = 2000;
const MAX_TEXT_BYTES = 8_000_000;
const LOGGED_TEXT = 200;
/** PostgreSQL refused the text itself, so asking again would not help. */
const REFUSED = /^(0A|22|42)/;

/** A table is being given its triggers, so the same query will do a moment later. */
export class NotYetWatched extends Error {}

/** Analyses each query's text once. One lasts for an epoch, and any migration that matters begins another. */
export class Queries {
  /** The last catalogue that was read. */
  catalog: Catalog | undefined;
  /** Its functions that may write. Only a volatile one can, and none of PostgreSQL's own writes a table. */
  writers: Set<string> | undefined;
  readonly #learned = new LRUCache<string, Promise<Learned>>({
    max: MAX_QUERIES,
    maxSize: MAX_TEXT_BYTES,
    sizeCalculation: (_, key) => key.length + 1,
  });
  #watching: Promise<unknown> | undefined;
  #primary: Promise<Server> | undefined;
  readonly readCatalog = coalesce(async (): Promise<Catalog> => {
    const [{ json }] = await this.sql.unsafe<[{ json: Catalog }]>("SELECT cho_pho_cache.catalog() AS json");
    const volatile = Object.values(json.routines).filter((each) => each.volatility === "v" && !each.isBuiltIn);
    this.catalog = json;
    this.writers = new Set(volatile.map(({ name }) => name));
    return json;
  });

  constructor(
    private readonly sql: Sql,
    private readonly log: Log,
    /** The queries that have been logged, in any epoch. */
    private readonly logged: LRUCache<string, true>,
  ) {}

  /** The server that the cache follows. */
  primary(): Promise<Server> {
    this.#primary ??= this.sql.unsafe(SERVER_SQL).then(
      ([row]) => JSON.parse(row?.server),
      (error) => {
        this.#primary = undefined;
        throw error;
      },
    );
    return this.#primary;
  }

  learn(statement: Statement, schemas: string[]): Promise<Learned> {
    const key = JSON.stringify([statement.pieces, statement.types, schemas]);
    let learned = this.#learned.get(key);
    if (!learned) {
      learned = this.#learn(statement, schemas);
      this.#learned.set(key, learned);
      learned.catch(() => this.#learned.delete(key));
    }
    return learned;
  }

  /** Logs once that values made from the query are not cached, and keeps the reason for `explain`. */
  async refuse(text: string, reason: string): Promise<Learned> {
    const tag = tagOf(text + reason);
    if (this.logged.has(tag)) return { tag };
    this.logged.set(tag, true);
    // A text that holds its values is new each time, so a flood of them is logged by its first few.
    if (this.logged.size < this.logged.max) {
      const excerpt = text.replace(/\s+/g, " ").slice(0, LOGGED_TEXT);
      this.log.warn({}, `What is made from this query is not cached, because ${reason}: ${excerpt}`);
    }
    await this.#record(tag, text, [`is not cached, because ${reason}`], []).catch(() => {});
    return { tag };
  }

  async #learn(statement: Statement, schemas: string[]): Promise<Learned> {
    const text = textOf(statement);
    try {
      if (statement.effect === "write") throw new Unfollowable("it is not a plain SELECT");
      if (statement.namesTheTime) throw new Unfollowable("it reads the clock");
      const analysis = await this.#analyse(statement, schemas);
      const unwatched = analysis.scans.filter(({ table }) => !table.label);
      if (unwatched.length > 0) throw this.#watch(unwatched.map(({ relation }) => relation.root));
      const { scans, filters } = analysis;
      const keyColumns = new Map(filters.map(({ scan, matches }) => [scan, matches.map(({ column }) => column)]));
      const notes = scans.map((scan) => {
        const columns = scan.columns === "all" ? "any column" : [...scan.columns].map(({ name }) => name).join(", ");
        const keys = [...new Set(keyColumns.get(scan)?.map(({ name }) => name))].join(" or ");
        const rows = keys ? `${scan.table.name} by ${keys}` : `the whole table ${scan.table.name}`;
        return `reads ${rows} (${columns || "no column"})`;
      });
      const tag = tagOf(text);
      await this.#record(
        tag,
        text,
        notes,
        scans.flatMap((scan) => kindsOf(scan, keyColumns.get(scan) ?? [])),
      );
      return { tag, analysis };
    } catch (error) {
      const { message, code = "" } = error as NodeJS.ErrnoException;
      if (error instanceof Unfollowable) return this.refuse(text, message);
      if (REFUSED.test(code)) return this.refuse(text, `the cache could not have it parsed (${message})`);
      throw error;
    }
  }

  async #analyse(statement: Statement, schemas: string[]): Promise<Analysis> {
    const [query, catalog] = await Promise.all([
      parse(this.sql, statement, statement.types, schemas),
      this.catalog ?? this.readCatalog(),
    ]);
    try {
      return analyse(query, catalog);
    } catch (error) {
      if (!(error instanceof UnknownRelation)) throw error;
      return analyse(query, await this.readCatalog());
    }
  }

  /** Gives triggers to tables that are newer than the install. That begins an epoch, in which the query is cached. */
  #watch(oids: string[]): Error {
    this.#watching ??= this.sql
      .unsafe(`${YIELD} SELECT cho_pho_cache.watch('{${oids}}')`)
      .then(this.readCatalog)
      .catch((err) => {
        if (!gaveWay(err)) this.log.warn({ err }, "A table that a tracked query reads was not given its triggers");
        return sleep(TRUST_MS);
      })
      .finally(() => (this.#watching = undefined));
    return new NotYetWatched();
  }

  /** It comes before any value has the tags, because edges are purged only of the kinds of tag that are recorded. */
  async #record(tag: string, text: string, notes: string[], kinds: string[]): Promise<void> {
    await this
      .sql`SELECT cho_pho_cache.record_query(${tag}, ${text}, ${[...new Set(notes)]}::text[], ${kinds}::text[])`;
  }
}

const tagOf = (text: string): string => QUERY_PREFIX + hash("sha256", text).slice(0, 12);
