import { fork } from "node:child_process";
import { once } from "node:events";
import { afterAll, expect, test } from "vitest";
import { usePostgres, useRedis } from "./harness.ts";
import { eventually } from "./servers.ts";

const { sql, url } = await usePostgres();
const env = { DATABASE_URL: url, REDIS_URL: (await useRedis()).url };
await sql`CREATE TABLE loads (key text)`;
const processes = [1, 2].map(() =>
  fork(`${import.meta.dirname}/reader-process.ts`, { env, execArgv: ["--import", "tsx"] }),
);
await Promise.all(processes.map((child) => once(child, "message")));
afterAll(() => {
  for (const child of processes) child.kill();
});

test.each([12, 1000])("%i readers on two processes miss one key, and PostgreSQL sees one load", async (readers) => {
  const key = `key-${readers}`;
  const values = [];
  let missed = 0;
  await sql.begin(async (tx) => {
    await tx`SELECT pg_advisory_xact_lock(1)`;
    for (const child of processes) {
      child
        .removeAllListeners("message")
        .on("message", (message) => (message === "missed" ? missed++ : values.push(...message)));
      child.send({ key, readers: readers / 2 });
    }
    await eventually(() => expect(missed).toBe(readers));
  });

  await eventually(() => expect(values).toEqual(Array(readers).fill(`value of ${key}`)));
  expect(await sql`SELECT key FROM loads WHERE key = ${key}`).toHaveLength(1);
});
