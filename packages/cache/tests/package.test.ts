import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { usePostgres, useRedis } from "./harness.ts";
import { cleanEnv, freePort, removeDir, startMockSite, tempDir } from "./servers.ts";

const LIBRARY = join(import.meta.dirname, "..");
const MODULES = join(LIBRARY, "../../node_modules");
const dir = tempDir();
const project = join(dir, "a project");
const [redis, postgres] = await Promise.all([useRedis(), usePostgres()]);

async function run(command: string, args: string[], env = {}, cwd = project) {
  const child = spawn(command, args, { cwd, env: cleanEnv(env) });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", (text) => (output += text));
  const [code] = await once(child, "close");
  return { code, output };
}

async function npm(cwd: string, ...args: string[]): Promise<void> {
  const { code, output } = await run("npm", [...args, "--prefer-offline", "--no-audit"], {}, cwd);
  expect(code, output).toBe(0);
}

const stores = { DATABASE_URL: postgres.url, REDIS_URL: redis.url };
const cli = (args: string, env = {}) =>
  run(join(project, "node_modules/.bin/cho-pho-cache"), args.split(" "), { ...stores, ...env });
const write = (file: string, text: string) => writeFileSync(join(project, file), text);

beforeAll(async () => {
  // Packing in place would rewrite the library's dist while other tests use it. The copy borrows only its build tools.
  const copy = join(dir, "source/library");
  cpSync(LIBRARY, copy, { recursive: true, filter: (path) => !["dist", "tests"].includes(relative(LIBRARY, path)) });
  symlinkSync(MODULES, join(dir, "source/node_modules"));
  await npm(copy, "pack", "--pack-destination", dir);
  mkdirSync(project);
  write("package.json", '{ "type": "module" }');
  await npm(
    project,
    "install",
    join(
      dir,
      readdirSync(dir).find((name) => name.endsWith(".tgz")),
    ),
  );
}, 300_000);
afterAll(() => removeDir(dir), 120_000);

test("it installs with its README and licence, and runs with neither Next.js nor Drizzle", async () => {
  const installed = readdirSync(join(project, "node_modules"));
  expect(installed.filter((name) => /^(next|drizzle-orm|react)$/.test(name))).toEqual([]);
  expect(readdirSync(join(project, "node_modules/@cho-pho/cache"))).toEqual(
    expect.arrayContaining(["README.md", "LICENSE"]),
  );
  write(
    "main.js",
    `import { Cache } from "@cho-pho/cache";
    for (const name of ["http", "metrics", "policy", "postgres", "util"]) await import("@cho-pho/cache/" + name);
    const cache = new Cache({ database: null, log: { info() {}, warn() {} } });
    const days = cache.family({ version: 1, key: (id) => "day:" + id, load: async ([id]) => new Map([[id, new Date(0)]]) });
    let read;
    do read = await days.getMany([1]).finally(() => new Promise(setImmediate));
    while (read.source !== "hit");
    console.log(read.values[0].toISOString());
    await cache.close();`,
  );
  expect(await run("node", ["main.js"], { REDIS_URL: redis.url })).toEqual({
    code: 0,
    output: "1970-01-01T00:00:00.000Z\n",
  });
});

test("check says so when it has no database to look at", async () => {
  expect(await cli("check", { DATABASE_URL: "" })).toEqual({
    code: 0,
    output: "skipped Triggers: DATABASE_URL is not set, so no table is followed\nok      Redis\n",
  });
});

describe("the command", () => {
  const configOf = (tables: string) =>
    `import { defineConfig } from "@cho-pho/cache";\nexport default defineConfig({ tables: ${tables} });`;
  const triggers = async () => [
    ...(await postgres.sql`SELECT oid, xmin FROM pg_trigger WHERE NOT tgisinternal ORDER BY oid`),
  ];
  const failure = (part: string) => ({ code: 1, output: expect.stringContaining(`FAILED  ${part}`) });

  beforeAll(async () => {
    await postgres.run("CREATE TABLE posts (id int PRIMARY KEY, author_id int, views int)");
    write("cache.config.ts", configOf('{ posts: { tags: ["post:{id}"], ignore: ["views"] } }'));
    write("other.ts", configOf('{ posts: { tags: ["author:{author_id}"] } }'));
    write("no-table.ts", configOf('{ pots: { tags: ["pots"] } }'));
    write("no-column.ts", configOf('{ posts: { tags: ["post:{slug}"] } }'));
    write("no-tags.ts", configOf("{ posts: {} }"));
    write("no-default.ts", "export const config = {};");
    write("broken.ts", "export default { tables: ;");
    write("no-import.ts", 'export { default } from "./gone";');
  });

  test("install makes the triggers, a second one changes nothing, and uninstall removes them", async () => {
    expect(await cli("install")).toEqual({ code: 0, output: "Installed the triggers on posts.\n" });
    const made = await triggers();
    expect(made).not.toEqual([]);
    expect(await cli("install")).toEqual({ code: 0, output: "The triggers are up to date.\n" });
    expect(await triggers()).toEqual(made);
    expect(await cli("uninstall")).toMatchObject({ code: 0 });
    expect(await triggers()).toEqual([]);
    expect(await postgres.sql`SELECT FROM pg_namespace WHERE nspname = 'cho_pho_cache'`).toHaveLength(0);
  });

  test("sql needs no database, and what it prints passes check", async () => {
    await cli("uninstall");
    expect(await cli("check")).toEqual(failure("Triggers"));
    await postgres.run((await cli("sql", { DATABASE_URL: "" })).output);
    expect(await cli("check")).toEqual({ code: 0, output: "ok      Redis\nok      Triggers\n" });
  });

  test("check fails for other triggers, for Redis and for each edge", async () => {
    await cli("install");
    const edge = await startMockSite(({ headers }, response) =>
      response.writeHead(headers.authorization === "Bearer right" ? 200 : 401).end("{}"),
    );
    const page = await startMockSite((_, response) => response.end("<!doctype html>"));
    const closed = `127.0.0.1:${await freePort()}`;
    const purge = { PURGE_URLS: edge.url, PURGE_TOKEN: "right" };
    expect(await cli("check", purge)).toEqual({ code: 0, output: expect.stringContaining(`ok      ${edge.url}`) });
    expect(await cli("check --config other.ts")).toEqual(failure("Triggers"));
    expect(await cli("check", { REDIS_URL: `redis://${closed}` })).toEqual(failure("Redis"));
    expect(await cli("check", { REDIS_URL: redis.url.replace(/:\w+@/, ":wrong@") })).toEqual(
      failure("Redis: WRONGPASS"),
    );
    expect(await cli("check", { ...purge, PURGE_TOKEN: "wrong" })).toEqual(
      failure(`${edge.url}: The edge answered 401`),
    );
    expect(await cli("check", { PURGE_URLS: page.url })).toEqual(failure(`${page.url}: The edge answered 200`));
    expect(await cli("check", { ...purge, PURGE_URLS: `${edge.url},http://${closed}` })).toEqual(
      failure(`http://${closed}: connect ECONNREFUSED`),
    );
  });

  test.each([
    ["install", { DATABASE_URL: "" }, "DATABASE_URL is not set"],
    ["install", { DATABASE_URL: "mysql://user:hunter2@localhost" }, "DATABASE_URL must be"],
    ["install", { DATABASE_URL: postgres.url.replace(/:\w+@/, ":hunter2@") }, "password authentication failed"],
    ["check", { PURGE_URLS: "edge" }, "PURGE_URLS must"],
    ["install --config gone.ts", {}, "no gone.ts"],
    ["install --config no-table.ts", {}, "pots"],
    ["install --config no-column.ts", {}, "slug"],
    ["sql --config no-tags.ts", {}, '"posts" needs at least one tag'],
    ["sql --config no-default.ts", {}, 'needs "tables"'],
    ["sql --config broken.ts", {}, "broken.ts"],
    ["sql --config no-import.ts", {}, "./gone"],
    ["instal", {}, "install, sql, check, uninstall"],
    ["sql --force", {}, "--force"],
  ])("%s with %o is one line (case %#)", async (args, env, cause) => {
    const { code, output } = await cli(args, env);
    expect([code, output]).toEqual([1, expect.stringMatching(/^cho-pho-cache: .*\n$/)]);
    expect(output).toContain(cause);
    expect(output).not.toContain("hunter2");
  });
});

describe("the installed types", () => {
  beforeAll(async () => {
    const pinned = (name) => `${name}@${JSON.parse(readFileSync(join(MODULES, name, "package.json"), "utf8")).version}`;
    await npm(project, "install", ...["drizzle-orm", "@types/node"].map(pinned));
  });

  function typeCheck(files: Record<string, string>) {
    for (const [name, text] of Object.entries(files)) write(name, text);
    const compilerOptions = { strict: true, noEmit: true, skipLibCheck: true, module: "nodenext", types: ["node"] };
    write("tsconfig.json", JSON.stringify({ compilerOptions, files: Object.keys(files) }));
    return run(join(MODULES, ".bin/tsc"), []);
  }

  test("accept each snippet of the README's Without Next.js", async () => {
    const readme = readFileSync(join(project, "node_modules/@cho-pho/cache/README.md"), "utf8");
    const section = readme.split(/^## /m).find((text) => text.startsWith("Without Next.js")) ?? "";
    const snippets = [...section.matchAll(/^```ts\n(.*?)^```/gms)].map(([, code], at) => [`snippet-${at}.ts`, code]);
    expect(snippets).not.toEqual([]);
    expect(await typeCheck(Object.fromEntries(snippets))).toEqual({ code: 0, output: "" });
  });

  test("accept a Drizzle table's columns in a rule, and no other name", async () => {
    const fileWith = (rule: string) => `
      import { defineConfig } from "@cho-pho/cache";
      import { drizzleRules } from "@cho-pho/cache/drizzle";
      import { integer, pgTable } from "drizzle-orm/pg-core";
      const posts = pgTable("posts", { id: integer(), authorId: integer(), views: integer() });
      export default defineConfig({ tables: drizzleRules({ casing: "snake_case" })(posts, ${rule}) });`;
    const { output } = await typeCheck({
      "right.ts": fileWith('{ tags: ["author:{authorId}"], ignore: ["views"] }'),
      "wrong-columns.ts": fileWith('{ tags: ["posts"], columns: ["veiws"] }'),
      "wrong-ignore.ts": fileWith('{ tags: ["posts"], ignore: ["veiws"] }'),
      "wrong-tag.ts": fileWith('{ tags: ["author:{author}"] }'),
    });
    expect([...new Set(output.match(/^\S+\.ts/gm))]).toEqual(["wrong-columns.ts", "wrong-ignore.ts", "wrong-tag.ts"]);
    const { output: sql } = await cli("sql --config right.ts");
    expect(sql).toContain("author_id");
  });
});
