import { isDeepStrictEqual } from "node:util";
import { Cache, defineConfig, TRUST_MS, track } from "@cho-pho/cache";
import { install } from "@cho-pho/cache/postgres";
import { connect, type Sql } from "@/db/client";
import type { ParametersOf } from "../model/catalogue";
import { compare } from "../model/compare";
import { count, figure } from "../model/format";
import type { Findings } from "../model/result";
import { NEW_PRICE, OLD_PRICE } from "../rig/database";
import type { Lab } from "../rig/lab";
import { forEachKey, mapKeys, range, sum } from "../rig/numbers";
import { until } from "../rig/time";
import { PATIENCE } from "../ways";

interface Card {
  id: number;
  price: number;
  stallId: number;
  stall: string;
}

interface Tagging {
  name: string;
  /** Without these, the loader's client is tracked. */
  tags?(card: Card): string[];
}

interface Outcome {
  /** Cards that differed from PostgreSQL's, and cards that were loaded again. */
  stale: number;
  loads: number;
}

const TAGGINGS: Record<"forgotten" | "tables" | "rows" | "derived", Tagging> = {
  forgotten: { name: "One tag forgotten", tags: ({ id }) => [`product-${id}`] },
  tables: { name: "A tag for each table", tags: () => ["products", "stalls"] },
  rows: { name: "A tag for each row", tags: ({ id, stallId }) => [`product-${id}`, `stall-${stallId}`] },
  derived: { name: "Derived tags" },
};

/** The rename comes last, because the cards that it leaves stale stay so. */
const CHANGES = {
  price: `UPDATE products SET price = ${NEW_PRICE} WHERE id = 1`,
  stock: "UPDATE products SET stock = stock - 1 WHERE id % 2 = 0",
  stall: "UPDATE stalls SET name = 'Hội An Lanterns' WHERE id = 1",
};

/** Every tag that any way could want is announced. `exclude` has the tables watched for `track` too. */
const CONFIG = defineConfig({
  tables: { products: { tags: ["products", "product-{id}"] }, stalls: { tags: ["stalls", "stall-{id}"] } },
  exclude: [],
});

const STALLS = 10;

export async function forgottenTag(lab: Lab, { products }: ParametersOf<"forgotten-tag">): Promise<Findings> {
  const database = await createMarket(lab, products);
  const [sql, tracked] = [connect(database, { max: 1 }), track(connect(database, { max: 1 }))];
  const cache = new Cache(lab.redis, { database, config: CONFIG, namespace: "market", log: lab.shop.log });
  lab.defer(() => Promise.all([cache.close(), sql.end(), tracked.end()]));
  const ids = range(products);
  const readers = mapKeys(TAGGINGS, (way) => openCards(cache, way, TAGGINGS[way].tags ? sql : tracked));

  const changes = await forEachKey(CHANGES, async (change, index) => {
    lab.progress(0.2 + 0.25 * index, `Caching every card, then changing the ${change}`);
    const before = await loadCards(sql, ids);
    for (const readAll of Object.values(readers)) await until(async () => (await readAll(before)).loads === 0);
    await cache.write(() => sql.unsafe(CHANGES[change]));
    const after = await loadCards(sql, ids);
    return forEachKey(readers, (way) => readers[way](after));
  });

  const ways = mapKeys(TAGGINGS, (way) => ({
    ...mapKeys(changes, (change) => changes[change][way].loads),
    loads: sum(Object.values(changes).map((outcomes) => outcomes[way].loads)),
    stale: sum(Object.values(changes).map((outcomes) => outcomes[way].stale)),
  }));
  const { forgotten, tables, rows, derived } = ways;
  const { bars, table } = compare(TAGGINGS, ways);
  return {
    ways,
    sections: [
      {
        title: "Three changes",
        note:
          `Each of ${figure(products)} cached cards shows a product's price and the name of its stall. One price changes, ` +
          `then the stock of every other product, and then the name of one of the ${STALLS} stalls. Every card is read ` +
          "after each change, and the middle columns count the loads that it caused.",
        charts: [bars("Stale cards", "stale"), bars("Cards loaded again", "loads")],
        table: table("Way", { Price: "price", Stock: "stock", Stall: "stall", Loads: "loads", "Stale cards": "stale" }),
      },
    ],
    paragraph:
      `With the stall's tag forgotten, the rename left ${count(forgotten.stale, "stale card")}, and nothing reported a ` +
      `fault. A tag for each table left ${figure(tables.stale)}, and cost ${count(tables.loads, "load")}. A tag for each ` +
      `row left ${figure(rows.stale)}, and cost ${figure(rows.loads)}, of which ${figure(rows.stock)} were for stock, ` +
      `which no card shows. With no tag written at all, track left ${figure(derived.stale)}, and cost ` +
      `${figure(derived.loads)}: it saw which rows and columns each card's query read.`,
  };
}

/** A database of its own, because the shop's rules would answer for the shop's tables. Returns its URL. */
async function createMarket(lab: Lab, products: number): Promise<string> {
  await lab.sql`CREATE DATABASE market`;
  const url = Object.assign(new URL(lab.shop.databaseUrl), { pathname: "/market" }).href;
  const sql = connect(url, { max: 1 });
  await sql`CREATE TABLE stalls (id integer PRIMARY KEY, name text)`;
  await sql`CREATE TABLE products (id integer PRIMARY KEY, stall_id integer REFERENCES stalls, price integer, stock integer)`;
  await sql`INSERT INTO stalls SELECT n, 'Stall ' || n FROM generate_series(1, ${STALLS}::int) AS n`;
  await sql`
    INSERT INTO products
    SELECT n, (n - 1) % ${STALLS}::int + 1, ${OLD_PRICE}, 10 FROM generate_series(1, ${products}::int) AS n`;
  await sql.end();
  await install(url, CONFIG, { app: "lab" });
  return url;
}

function loadCards(sql: Sql, ids: number[]): Promise<Card[]> {
  return sql<Card[]>`
    SELECT p.id, p.price, p.stall_id, s.name AS stall
    FROM products p JOIN stalls s ON s.id = p.stall_id WHERE p.id = ANY(${ids})`;
}

/** The result reads every card through the cache, and compares it with the true one. */
function openCards(cache: Cache, way: keyof typeof TAGGINGS, sql: Sql): (truth: Card[]) => Promise<Outcome> {
  const cards = cache.family<number, Card>({
    ...PATIENCE,
    version: 1,
    earlyRefresh: 0,
    key: (id) => `${way}-card-${id}`,
    tags: (_, card) => (card && TAGGINGS[way].tags?.(card)) ?? [],
    load: async (ids) => new Map((await loadCards(sql, ids)).map((card) => [card.id, card])),
  });
  return async (truth) => {
    const outcome = { stale: 0, loads: 0 };
    for (const card of truth) {
      // A cache that a busy machine has held up reads PostgreSQL, and that load would not be the tags' doing.
      await until(() => cache.status.lagMs < TRUST_MS / 2);
      const { values, source } = await cards.getMany([card.id]);
      if (source !== "hit") outcome.loads++;
      if (!isDeepStrictEqual(values, [card])) outcome.stale++;
    }
    return outcome;
  };
}
