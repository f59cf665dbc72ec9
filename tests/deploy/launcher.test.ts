import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import type { StackInfo } from "@/cli/stack/data-folder";
import { startTime } from "@/lib/system/pid-file";
import { freePort } from "@/lib/system/ports";
import { eventually } from "../support/eventually";
import { launch, type OwnStack, removeDir, runCli, startStack, tempDir } from "../support/launch";
import { priceOf, query } from "./support";

// A temporary folder has mode 700, like a private home: as root, PostgreSQL's user cannot enter it.
const home = tempDir();
afterAll(() => removeDir(home));

const partsOf = (info: StackInfo) => [info.edgePid, ...info.originPids, info.redisPid, info.postgresPid] as number[];
const alive = (pids: number[]) => pids.filter((pid) => startTime(pid));

describe("one stack's life", () => {
  const env = { DATA_DIR: join(home, "Chợ Phố", "my data"), CATALOG_SIZE: "50" };
  const stackFile = join(env.DATA_DIR, "stack.json");
  let stack: OwnStack;
  beforeAll(async () => {
    stack = await startStack(env);
    await query(stack.databaseUrl, "UPDATE products SET price = 123000 WHERE id = 42");
  });
  afterAll(() => stack.stop());

  test("it prints the address and the password, and keeps its secrets to their owner", () => {
    expect(stack.output()).toContain(stack.edgeUrl);
    expect(stack.output()).toContain(stack.adminPassword);
    for (const name of ["stack.json", "secrets.json"]) expect(statSync(join(env.DATA_DIR, name)).mode & 0o77).toBe(0);
    expect(statSync(home).mode & 0o77).toBe(0);
  });

  test("a taken port is one line", async () => {
    const PORT = new URL(stack.edgeUrl).port;
    const { code, output } = await runCli(["start"], { PORT, DATA_DIR: join(home, "other") });
    expect([code, output]).toEqual([1, expect.stringMatching(`^cho-pho: port ${PORT} is taken.*\n$`)]);
  });

  test("a second start on the same data is refused, and harms nothing", async () => {
    const { code, output } = await runCli(["start"], { ...env, PORT: String(await freePort()) });
    expect([code, output]).toEqual([
      1,
      expect.stringMatching(`^cho-pho: a stack is already running.*${stack.pid}.*\n$`),
    ]);
    expect(alive(partsOf(stack.current()))).toHaveLength(4);
  });

  test("every part that dies comes back at its address", async () => {
    const before = partsOf(stack.current());
    for (const pid of before) process.kill(pid, "SIGKILL");
    await eventually(async () => {
      expect(partsOf(stack.current()).filter((pid) => before.includes(pid))).toEqual([]);
      const response = await fetch(`${stack.edgeUrl}/api/prices/42`);
      expect(response.headers.get("cache-status")).toContain("redis; hit");
      expect(await response.json()).toMatchObject({ listPrice: 123000 });
    }, 90_000);
  });

  test("after kill -9, the next start ends what is left and has the same data and secrets", async () => {
    const killed = stack;
    const orphans = partsOf(killed.current());
    // Their tethers would end them too soon for this test.
    const children = execFileSync("pgrep", ["-P", String(killed.pid)], { encoding: "utf8" })
      .trim()
      .split("\n");
    for (const pid of children.map(Number)) if (!orphans.includes(pid)) process.kill(pid, "SIGKILL");
    killed.child.kill("SIGKILL");
    await eventually(() => expect(alive([killed.pid])).toEqual([]));
    expect(alive(orphans)).toHaveLength(4);

    stack = await startStack({ ...env, PORT: new URL(killed.edgeUrl).port });
    expect(alive(orphans)).toEqual([]);
    expect([stack.adminToken, stack.adminPassword]).toEqual([killed.adminToken, killed.adminPassword]);
    expect(await priceOf(stack.edgeUrl, 42)).toBe(123000);
  });

  test("Ctrl-C stops everything, a frozen part included", async () => {
    const parts = partsOf(stack.current());
    process.kill(stack.redisPid as number, "SIGSTOP");
    stack.child.kill("SIGINT");
    expect(await stack.exited).toBe(0);
    expect(alive(parts)).toEqual([]);
    expect(existsSync(stackFile)).toBe(false);
  });

  test("kill -9 alone leaves nothing running", async () => {
    stack = await startStack(env);
    const parts = partsOf(stack.current());
    stack.child.kill("SIGKILL");
    await eventually(() => expect(alive(parts)).toEqual([]));
  });

  test("a start that is interrupted leaves nothing running", async () => {
    const starting = launch(["start"], { ...env, PORT: String(await freePort()) });
    onTestFinished(() => void starting.child.kill());
    await eventually(() => expect(starting.output()).toContain("Starting the origins"));
    const pids = join(env.DATA_DIR, "pids");
    const parts = ["postgres", "redis"].map((name) => Number.parseInt(readFileSync(join(pids, name), "utf8"), 10));
    starting.child.kill();
    expect(await starting.exited).toBe(0);
    expect(alive(parts)).toEqual([]);
  });
});

test.each([
  [{ PORT: "eighty" }, "PORT must be a whole number"],
  [{ EDGE: "nginx" }, "EDGE must be embedded or varnish"],
  [{ DATABASE_URL: "mysql://user:hunter2@localhost" }, "DATABASE_URL must be a URL"],
  [{ DATA_DIR: import.meta.filename }, "DATA_DIR is not a folder"],
])("the bad setting %o is one line", async (env, cause) => {
  const { code, output } = await runCli(["start"], { DATA_DIR: join(home, "unused"), ...env });
  expect([code, output]).toEqual([1, expect.stringMatching(`^cho-pho: ${cause}.*\n$`)]);
  expect(output).not.toContain("hunter2");
});

test("a .env is read as Windows saves it, and the environment wins", async () => {
  writeFileSync(join(home, ".env"), "\uFEFFORIGINS=none\r\nPORT=none\r\nEDGE=varnish\r\n");
  const { output } = await runCli(["start"], { PORT: "4000" }, { cwd: home });
  expect(output).toBe("cho-pho: ORIGINS must be a whole number from 1 to 64\n");
});

test("a data folder from another major version is explained and left untouched", async () => {
  const cluster = join(home, "old", "postgres");
  mkdirSync(cluster, { recursive: true });
  writeFileSync(join(cluster, "PG_VERSION"), "9.6\n");
  const before = statSync(cluster);
  const { code, output } = await runCli(["start"], { DATA_DIR: join(home, "old"), PORT: String(await freePort()) });
  expect([code, output]).toEqual([1, expect.stringContaining("written by PostgreSQL 9.6")]);
  expect([readdirSync(cluster), statSync(cluster).ctimeMs]).toEqual([["PG_VERSION"], before.ctimeMs]);
});
