import { execFile } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { Cache, type CacheConfig } from "@cho-pho/cache";
import { install } from "@cho-pho/cache/postgres";
import { tempFolder } from "@/bench/example/apps";
import { connect } from "@/db/client";
import type { Defer } from "@/lib/system/clean-up";
import { postgresPrograms } from "@/lib/system/cluster";
import { startPostgres } from "@/lib/system/postgres";
import { startRedis } from "@/lib/system/redis";
import { median, ms, type Row, times, whole } from "../report";

const CLIENTS = 16;
const ROWS = 100_000;
const LARGE_ROWS = 2000;
const ROUNDS = 3;

const rule = { tags: ["post:{id}", "author:{author_id}"], ignore: ["views"] };
export const WRITE_SETUPS: Record<string, CacheConfig> = {
  "With hand-written rules": { tables: { watched: rule, watched_large: rule } },
  "With derived tags": { tables: {}, exclude: ["plain", "plain_large"] },
};

/** Each table has a twin with no trigger. A large body is 100 kB of hashes, which do not compress. */
const tablesSql = (table: string): string => `
  CREATE TABLE ${table} (id serial PRIMARY KEY, author_id int, title text, body text, views int DEFAULT 0);
  CREATE TABLE ${table}_large (LIKE ${table} INCLUDING ALL);
  INSERT INTO ${table} (author_id, title, body) SELECT n % 100, 'Title', 'Body' FROM generate_series(1, ${ROWS}) AS n;
  INSERT INTO ${table}_large (author_id, title, body)
  SELECT n % 100, 'Title', (SELECT string_agg(md5(i::text), '') FROM generate_series(1, 3125) AS i)
  FROM generate_series(1, ${LARGE_ROWS}) AS n`;

type Statement = (table: string) => string;
const update: Statement = (table) => `UPDATE ${table} SET title = random()::text WHERE id = :id`;
const insert: Statement = (table) => `INSERT INTO ${table} (author_id, title, body) VALUES (:id, 'Title', 'Body')`;
const updateIgnored: Statement = (table) => `UPDATE ${table} SET views = views + 1 WHERE id = :id`;

/** The medians for the table with no trigger and for the watched one, which take turns. */
async function compare(measure: (table: string) => Promise<number>, rounds: number): Promise<[number, number]> {
  const [plain, watched]: [number[], number[]] = [[], []];
  for (let round = 0; round < rounds; round++) {
    plain.push(await measure("plain"));
    watched.push(await measure("watched"));
  }
  return [median(plain), median(watched)];
}

/** What the library's triggers cost the database's writers. It needs no shop. */
export async function measureWrites(config: CacheConfig, seconds: number, defer: Defer): Promise<Row[]> {
  const dir = await tempFolder(defer);
  const [{ url }, redis] = await Promise.all([startPostgres({ dir, defer }), startRedis({ dir, defer })]);
  const sql = connect(url, { max: 1, query_timeout: 0 });
  defer(() => sql.end({ timeout: 1 }));
  await sql.unsafe(`${tablesSql("plain")}; ${tablesSql("watched")}`).simple();
  await install(url, config);
  await sql`VACUUM ANALYZE`;

  async function rate(statement: string): Promise<number> {
    const script = join(dir, "script.sql");
    await writeFile(script, `\\set id random(1, ${ROWS})\n${statement};\n`);
    const args = ["--no-vacuum", "--protocol=prepared", `--client=${CLIENTS}`, `--time=${seconds}`, `--file=${script}`];
    const pgbench = join(postgresPrograms(join(dir, "postgres")), "pgbench");
    const { stdout } = await promisify(execFile)(pgbench, [...args, url]);
    const [, tps] = /^tps = ([\d.]+)/m.exec(stdout) ?? [];
    if (!tps) throw new Error(`pgbench gave no rate. Its clients may have needed longer to connect:\n${stdout}`);
    return Number(tps);
  }

  const rows: Row[] = [];
  async function addRate(measure: string, target: string, statement: Statement): Promise<void> {
    // A run of one second is only to see that the suite works.
    const [plain, watched] = await compare((table) => rate(statement(table)), seconds > 1 ? ROUNDS : 1);
    rows.push({ measure, target, result: `${times(watched / plain)}: ${whole(watched)} of ${whole(plain)} a second` });
  }

  await addRate("Updates, nothing following", "0.65×", update);
  await addRate("Inserts, nothing following", "0.65×", insert);
  await addRate("Updating an ignored column", "0.65×", updateIgnored);

  const [plain, watched] = await compare(async (table) => {
    const started = performance.now();
    await sql.unsafe(`UPDATE ${table}_large SET views = views + 1`);
    return performance.now() - started;
  }, 9);
  rows.push({
    measure: `The same on ${whole(LARGE_ROWS)} rows with 100 kB bodies, in one statement`,
    target: "under 2× the time",
    result: `${times(watched / plain)}: ${ms(plain)} becomes ${ms(watched)}`,
  });

  const cache = new Cache({ redis: redis.url, database: url, config, purge: {}, idleMs: Number.POSITIVE_INFINITY });
  defer(() => cache.close());
  await cache.ready();
  await cache.settle();
  await addRate("Updates, one process following", "0.5×", update);
  await addRate("Inserts, one process following", "0.5×", insert);
  return rows;
}
