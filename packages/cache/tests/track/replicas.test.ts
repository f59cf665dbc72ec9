import postgres from "postgres";
import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { removeDir, startPostgres, tempDir } from "../servers.ts";
import { BLOG, BLOG_ROWS, DRIVERS, trackedPostgres, useTracking } from "./rig.ts";

const { database, write, cached } = await useTracking(BLOG + BLOG_ROWS);

/** A streaming replica that applies each commit 100 ms late. */
async function useReplica() {
  const dir = tempDir();
  const part = await startPostgres(dir, database.url);
  const sql = postgres(part.url);
  await sql`ALTER SYSTEM SET recovery_min_apply_delay = '100ms'`;
  await sql`SELECT pg_reload_conf()`;
  afterAll(async () => {
    await sql.end({ timeout: 1 });
    await part.stop();
    removeDir(dir);
  });
  return { url: part.url, sql };
}

const replica = await useReplica();
const TITLE = "SELECT title FROM posts WHERE id = $1";
const retitle = (id, title) => write(`UPDATE posts SET title = '${title}' WHERE id = ${id}`);

async function pause() {
  await replica.sql`SELECT pg_wal_replay_pause()`;
  await expect.poll(async () => (await replica.sql`SELECT pg_get_wal_replay_pause_state() AS is`)[0].is).toBe("paused");
}

const resume = () => replica.sql`SELECT pg_wal_replay_resume()`;
beforeEach(() => resume);

describe.for(Object.entries(DRIVERS))("%s", ([name, connect]) => {
  test("a read waits for a replica that is a little behind, even after an asynchronous commit", async () => {
    const { query } = connect(replica.url);
    const title = cached(async () => (await query(TITLE, [1]))[0].title);
    for (const commit of ["on", "off"]) {
      await title.warm();
      await write(
        `SET LOCAL synchronous_commit = ${commit}; UPDATE posts SET title = '${name} ${commit}' WHERE id = 1`,
      );
      expect(await title.get()).toBe(`${name} ${commit}`);
    }
  });

  test("a replica that is far behind has only its outdated rows refused", async () => {
    const { query, transaction } = connect(replica.url);
    const inTransaction = (...args) => transaction("", (own) => own(...args));
    const titleBy = (run, id) => cached(async () => (await run(TITLE, [id]))[0].title);
    const titles = [query, inTransaction].map((run) => titleBy(run, 1));
    const old = await titles[0].warm();
    await pause();
    await retitle(1, `${name} anew`);
    for (const title of [...titles, ...titles]) expect(await title.read()).toEqual({ values: [old], source: "miss" });
    expect(await titleBy(query, 2).warm()).toBe("Two");
    await resume();
    for (const title of titles) expect(await title.warm()).toBe(`${name} anew`);
  });
});

test("a transaction that keeps a replica's snapshot is not cached", async () => {
  const sql = trackedPostgres(replica.url);
  const read = () => sql.begin("ISOLATION LEVEL REPEATABLE READ", (tx) => tx.unsafe(TITLE, [1]));
  await cached(read).isRefused(/keeps a replica's snapshot/);
});
