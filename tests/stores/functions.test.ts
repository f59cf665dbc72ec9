import { cpSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { migrate } from "@/db/migrate";
import { ROOT } from "@/lib/platform/paths";
import { startStores } from "../support/stores";

const { sql, dir, stop } = await startStores();
afterAll(stop);

const [thisBuild, nextBuild] = [join(ROOT, "db/migrations"), join(dir, "db/migrations")];
for (const part of [".", "../functions"]) cpSync(join(thisBuild, part), join(nextBuild, part), { recursive: true });

const define = (name: string, value: string) =>
  writeFileSync(
    join(nextBuild, `../functions/${name}.sql`),
    `CREATE OR REPLACE FUNCTION ${name}(address text) RETURNS text IMMUTABLE RETURN ${value};`,
  );
const mailbox = async () => (await sql`SELECT mailbox('A@example.com')`)[0]?.mailbox;
const fingerprint = async () => (await sql`SELECT fingerprint FROM cho_pho_cache.health('')`)[0]?.fingerprint;

test("every function and view has its one file", async () => {
  const found = await sql`
    SELECT proname || '.sql' FROM pg_proc WHERE pronamespace = 'public'::regnamespace
    UNION ALL SELECT viewname || '.sql' FROM pg_views WHERE schemaname = 'public'`.values();
  expect(found.flat().sort()).toEqual(readdirSync(join(thisBuild, "../functions")).sort());
});

test("only a changed function is replaced, after those that it calls, and only that begins a new epoch", async () => {
  const first = await fingerprint();
  expect(await migrate(sql, nextBuild)).toEqual([]);
  expect(await fingerprint()).toBe(first);

  define("mailbox", "shout(address)");
  define("shout", "upper(address)");
  expect(await migrate(sql, nextBuild)).toEqual(["shout", "mailbox"]);
  expect(await mailbox()).toBe("A@EXAMPLE.COM");
  expect(await fingerprint()).not.toBe(first);

  expect(await migrate(sql, thisBuild)).toEqual(["mailbox"]);
  expect(await mailbox()).toBe("a@example.com");
});

test("a view that a migration drops is made again, and an earlier build then leaves the functions alone", async () => {
  define("mailbox", "upper(address)");
  writeFileSync(join(nextBuild, "9999_next.sql"), "DROP VIEW lowest_sales");
  expect(await migrate(sql, nextBuild)).toEqual(["9999_next.sql", "lowest_sales", "mailbox"]);
  expect(await migrate(sql, thisBuild)).toEqual([]);
  expect(await mailbox()).toBe("A@EXAMPLE.COM");
});
