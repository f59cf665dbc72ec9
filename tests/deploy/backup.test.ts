import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { startRedis } from "@/lib/system/redis";
import { type OwnStack, removeDir, runCli, startStack, tempDir } from "../support/launch";
import { cachedPrice, priceOf, query } from "./support";

const dir = tempDir();
// Redis outlives the stack here, as a managed one would.
const redis = await startRedis({ dir });
const env = { DATA_DIR: join(dir, "the data"), CATALOG_SIZE: "50", REDIS_URL: redis.url };
const file = join(dir, "sao lưu.dump");
let stack: OwnStack;

const setPrice = (price: number) => query(stack.databaseUrl, `UPDATE products SET price = ${price} WHERE id = 42`);
const cached = (price: number) => cachedPrice(stack.edgeUrl, 42, price);

beforeAll(async () => {
  stack = await startStack(env);
});
afterAll(async () => {
  await stack.stop();
  await redis.stop();
  removeDir(dir);
});

test("a running stack is backed up to a private file, which is never overwritten", async () => {
  await setPrice(111000);
  await cached(111000);
  expect(await runCli(["backup", file], env)).toEqual({ code: 0, output: `${file}\n` });
  expect(statSync(file).mode & 0o77).toBe(0);
  expect(await runCli(["backup", file], env)).toEqual({ code: 1, output: expect.stringContaining("exists already") });
  await setPrice(222000);
  await cached(222000);
});

test("a running stack is not restored over", async () => {
  expect(await runCli(["restore", file], env)).toEqual({ code: 1, output: expect.stringContaining("already running") });
});

test("a cut-off backup changes nothing", async () => {
  await stack.stop();
  const cut = join(dir, "cut.dump");
  writeFileSync(cut, readFileSync(file).subarray(0, -2000));
  const before = readdirSync(env.DATA_DIR);
  expect(await runCli(["restore", cut], env)).toEqual({
    code: 1,
    output: expect.stringContaining("nothing was changed"),
  });
  expect(readdirSync(env.DATA_DIR)).toEqual(before);
});

test("a stopped stack is backed up, and restored into a new folder", async () => {
  const { output } = await runCli(["backup"], env, { cwd: dir });
  const moved = { DATA_DIR: join(dir, "moved") };
  expect(await runCli(["restore", output.trim()], moved)).toMatchObject({ code: 0 });
  const other = await startStack(moved);
  onTestFinished(other.stop);
  expect(await priceOf(other.edgeUrl, 42)).toBe(222000);
  expect(await query(other.databaseUrl, "SELECT count(*) FROM products")).toEqual([{ count: 50 }]);
});

test("a restore brings the old data back past Redis, keeps what it replaced, and leaves a working shop", async () => {
  expect(await runCli(["restore", file], env)).toMatchObject({ code: 0 });
  expect(readdirSync(env.DATA_DIR).filter((name) => name.startsWith("postgres.replaced-"))).toHaveLength(1);
  stack = await startStack(env);
  expect(await priceOf(stack.edgeUrl, 42)).toBe(111000);
  await setPrice(333000);
  await cached(333000);
  expect(await (await fetch(`${stack.edgeUrl}/search?q=den+long`)).text()).toContain('href="/products/1"');
});
