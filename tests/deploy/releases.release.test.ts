import { execFileSync } from "node:child_process";
import { chmodSync, chownSync, copyFileSync, existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { startTime } from "@/lib/system/pid-file";
import { freePort } from "@/lib/system/ports";
import { startPostgres } from "@/lib/system/postgres";
import { startRedis } from "@/lib/system/redis";
import { eventually } from "../support/eventually";
import { type LaunchOptions, removeDir, runCli, startStack, tempDir } from "../support/launch";
import { Visitor } from "../support/visitor";
import { assetsOf, expectAssets, expectInstalledShop, text } from "./installed";
import { installFromGit, installFromTarball, releaseIn } from "./releases";
import { query, startServer } from "./support";
import { startTraffic } from "./traffic";

const dir = tempDir();
chmodSync(dir, 0o755);
const installed = { tarball: "", git: "" };
beforeAll(async () => {
  installed.tarball = await installFromTarball(dir);
  installed.git = await installFromGit(dir);
});
afterAll(() => removeDir(dir), 120_000);

const bin = (folder: string) => join(folder, "node_modules/cho-pho/bin/cho-pho.js");

test.each(["tarball", "git"] as const)(
  "npx cho-pho start runs the package from a %s, with its data here",
  async (from) => {
    const cwd = installed[from];
    const stack = await startStack({ CATALOG_SIZE: "50", DATA_DIR: "" }, { cwd, command: ["npx", "--no", "cho-pho"] });
    onTestFinished(stack.stop);
    await expectInstalledShop(stack, cwd);
    stack.child.kill();
    await eventually(() => expect(startTime(stack.pid)).toBe(""));
  },
);

test.runIf(process.getuid?.() === 0)(
  "an ordinary user runs a package that they cannot write to, on Varnish",
  async () => {
    const id = (flag: string) => Number(execFileSync("id", [flag, "nobody"]));
    const [uid, gid, cwd, node] = [id("-u"), id("-g"), join(dir, "a home"), join(dir, "node")];
    mkdirSync(cwd, { mode: 0o700 });
    chownSync(cwd, uid, gid);
    // Ours may lie in root's home.
    copyFileSync(process.execPath, node);
    const env = {
      HOME: cwd,
      TMPDIR: cwd,
      DATA_DIR: "",
      CATALOG_SIZE: "50",
      EDGE: "varnish",
      NODE_EXTRA_CA_CERTS: undefined,
    };
    const stack = await startStack(env, { cwd, uid, gid, command: [node, bin(installed.tarball)] });
    onTestFinished(stack.stop);
    await expectAssets(stack.edgeUrl, await text(`${stack.edgeUrl}/products/42`));
  },
);

test("a rolling deploy from A to B fails no request at either edge, and A's pages go on working", async () => {
  const release = (folder: string) => releaseIn(join(folder, "node_modules/cho-pho"));
  const [a, b] = [release(installed.tarball), release(installed.git)];
  const [postgres, redis] = await Promise.all([startPostgres({ dir }), startRedis({ dir })]);
  for (const store of [postgres, redis]) onTestFinished(store.stop);
  const [one, two, embedded, varnish] = (await Promise.all([1, 2, 3, 4].map(freePort))).map(String);
  const url = (port?: string) => `http://127.0.0.1:${port}`;
  const edgeUrls = [url(embedded), url(varnish)];
  const env = {
    DATABASE_URL: postgres.url,
    REDIS_URL: redis.url,
    ORIGIN_URLS: [url(one), url(two)].join(),
    PURGE_URLS: edgeUrls.join(),
    PURGE_TOKEN: "a secret of this test",
    CATALOG_SIZE: "50",
  };
  async function start(command: "serve" | "edge", options: LaunchOptions, PORT?: string, EDGE?: string) {
    const server = await startServer(command, { ...env, PORT, EDGE }, options);
    onTestFinished(server.stop);
    return server;
  }

  // Two origins and the setup all meet an empty database at once.
  const [a1, a2, setup] = await Promise.all([
    start("serve", a, one),
    start("serve", a, two),
    runCli(["setup"], env, a),
  ]);
  expect(setup).toMatchObject({ code: 0 });
  await Promise.all([start("edge", a, embedded, "embedded"), start("edge", a, varnish, "varnish")]);
  await query(postgres.url, "DELETE FROM sale_prices; UPDATE products SET stock = 5 WHERE id = 42");
  const pageOfA = await text(`${a1.url}/products/42`);
  const traffic = await startTraffic(edgeUrls, postgres.url);
  onTestFinished(async () => void (await traffic.stop()));

  await a1.stop();
  const b1 = await start("serve", b, one);
  const pageOfB = await text(`${b1.url}/products/42`);
  const onlyInB = assetsOf(pageOfB).find((path) => !pageOfA.includes(path)) as string;
  const onlyInA = assetsOf(pageOfA).find((path) => !pageOfB.includes(path)) as string;
  expect(existsSync(join(installed.git, "node_modules/cho-pho", onlyInA.replace("_next", ".next")))).toBe(false);

  // Side by side, each build keeps its own shape of a price, and one write invalidates both.
  for (const listPrice of [111000, 222000]) {
    await query(postgres.url, `UPDATE products SET price = ${listPrice} WHERE id = 42`);
    await eventually(async () => {
      for (const response of await Promise.all([a2, b1].map((origin) => fetch(`${origin.url}/api/prices/42`)))) {
        expect(await response.json()).toMatchObject({ listPrice, stock: 5 });
        expect(response.headers.get("cache-status")).toContain("redis; hit");
      }
    });
  }
  await expectAssets(a2.url, pageOfB);
  let searches = 0;
  for (const edge of edgeUrls) {
    await eventually(async () => expect(await text(`${edge}/search?q=b${searches++}`)).toContain(onlyInB));
  }

  await a2.stop();
  const b2 = await start("serve", b, two);
  const { requests, failures } = await traffic.stop();
  expect(failures).toEqual([]);
  expect(requests).toBeGreaterThan(50);

  await expectAssets(b2.url, pageOfA);
  const form = /<form[^>]*action="\/api\/cart".*?<\/form>/s.exec(pageOfA)?.[0] ?? "";
  const fields = (form.match(/<input[^>]*>/g) ?? []).map((input) =>
    ["name", "value"].map((key) => input.match(` ${key}="(.*?)"`)?.[1]),
  );
  const shopper = new Visitor(url(varnish));
  expect((await shopper.postForm("/api/cart", Object.fromEntries(fields))).status).toBe(303);
  expect(await (await shopper.fetch("/api/cart")).json()).toMatchObject({ lines: [{ productId: 42, quantity: 1 }] });
});
