// An app with `track`, and with no tags and no cache.config, on two instances behind Varnish.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { usePostgres, useRedis } from "../harness.ts";
import { eventually, freePort } from "../servers.ts";
import { build, createApp, envWith, START, useInstances, VERSION } from "./apps.ts";
import { useVarnish } from "./varnish.ts";

export async function trackedTests({ cacheComponents }) {
  const hasUseCache = VERSION >= 1600;
  const fixtures = ["tracked", !cacheComponents && "tracked-classic", hasUseCache && "tracked-use-cache"];
  const [dir, database, redis] = await Promise.all([createApp(...fixtures.filter(Boolean)), usePostgres(), useRedis()]);
  const edgePort = await freePort();
  const env = {
    DATABASE_URL: database.url,
    REDIS_URL: redis.url,
    PURGE_URLS: `http://127.0.0.1:${edgePort}`,
    NEXT_CONFIG: JSON.stringify(
      cacheComponents ? { cacheComponents } : { experimental: hasUseCache ? { useCache: true } : {} },
    ),
  };
  const command = [join(dir, "node_modules/@cho-pho/cache/bin/cho-pho-cache.js")];
  const options = { cwd: dir, env: envWith(env) };
  const cli = async (...args) => (await promisify(execFile)(process.execPath, [...command, ...args], options)).stdout;

  await database.run(`
    CREATE TABLE posts (id integer PRIMARY KEY, title text, views integer);
    INSERT INTO posts SELECT n, 'first' FROM generate_series(1, 99) n`);
  const installed = await cli("install");
  await build(dir, env);
  await database.run("UPDATE posts SET title = 'since-the-build' WHERE id = 1");
  const [a, b] = await useInstances(2, START, dir, env);
  const varnish = await useVarnish(edgePort, a);

  const pages = [
    ...["/data", "/twin", "/legacy", "/legacy-data"],
    ...(cacheComponents ? [] : ["/direct", "/api/direct"]),
    ...(hasUseCache ? ["/used"] : []),
  ];
  const routes = [...pages, "/api/nested", "/shared"];
  let lastId = 1;
  const titleAt = async (server, path) => (await server.title(path)).split(" ")[0];
  /** Waits until a request is answered without a render or a load, and gives that answer. */
  const cachedAt = (server, path) =>
    eventually(async () => {
      const answer = await server.title(path);
      expect(await server.title(path)).toBe(answer);
      return answer;
    }, 10_000);
  const save = (id, title) => fetch(`${b.url}/api/posts/${id}`, { method: "POST", body: title });

  test("install needs no file", async () => {
    expect(installed).toBe("Installed the triggers on every table.\n");
    expect(await cli("install")).toBe("The triggers are up to date.\n");
  });

  test.for(pages)("%s is not served from the build, whose rows may have changed", async (route) => {
    expect(await titleAt(a, `${route}/1`)).toBe("since-the-build");
  });

  test.for(routes)("%s is cached, follows its own row alone, and shows a tracked write at once", async (route) => {
    const id = ++lastId;
    const path = `${route}/${id}`;
    // The data that it is made from is then a hit, which runs no query.
    await cachedAt(b, `/data/${id}`);
    for (const title of ["second", "third"]) {
      const answer = await cachedAt(a, path);
      await database.run(`UPDATE posts SET views = ${title.length} WHERE id = ${id}`);
      await save(99, title);
      expect(await a.title(path)).toBe(answer);
      await save(id, title);
      expect(await titleAt(a, path)).toBe(title);
    }
  });

  test("a value does not depend on what else its request has read", async () => {
    const [first, second] = [++lastId, ++lastId];
    const answer = await cachedAt(a, `/api/nested/${second}?before=${first}`);
    await save(first, "second");
    expect(await a.title(`/api/nested/${second}?before=`)).toBe(answer);
  });

  test("a Server Action that writes answers with the new page, and has the browser drop its old ones", async () => {
    await cachedAt(a, "/action");
    const [, id] = /\$ACTION_ID_(\w+)/.exec((await a.get("/action")).text);
    const response = await fetch(`${a.url}/action`, { method: "POST", headers: { "Next-Action": id }, body: "[]" });
    expect(await response.text()).toContain("by-action");
    if (VERSION >= 1605) expect(response.headers.get("x-action-revalidated")).toBe("1");
  });

  test.for(pages)("%s is purged from the edge by plain SQL, and its header gives nothing away", async (route) => {
    const path = `${route}/${++lastId}`;
    await eventually(async () => expect(Number((await varnish.get(path)).headers["edge-hits"])).toBeGreaterThan(0));
    expect(JSON.stringify((await a.get(path)).headers)).not.toMatch(/sql|posts|title/);
    await database.run(`UPDATE posts SET title = 'plain' WHERE id = ${lastId}`);
    await eventually(async () => expect(await titleAt(varnish, path)).toBe("plain"));
  });

  test.for(["/data", "/legacy"])("%s stops answering 404 when the row is inserted", async (route) => {
    const id = 1000 + ++lastId;
    for (const _ of [1, 2, 3]) expect((await a.get(`${route}/${id}`)).status).toBe(404);
    await database.run(`INSERT INTO posts VALUES (${id}, 'new')`);
    await eventually(async () => expect(await titleAt(a, `${route}/${id}`)).toBe("new"), 10_000);
  });

  test.runIf(hasUseCache)("caches of both kinds inside one another follow the query at the bottom", async () => {
    const id = ++lastId;
    for (const title of ["second", "third"]) {
      await a.get(`/mixed/${id}`);
      await save(id, title);
      expect(await titleAt(a, `/mixed/${id}`)).toBe(title);
    }
  });

  test.skipIf(cacheComponents)("a page that reads the clock is kept nowhere, and the log says why", async () => {
    const [first, second] = [await a.get("/clock"), await a.get("/clock")];
    expect(second.title).not.toBe(first.title);
    expect(second.headers["cache-control"]).toContain("no-store");
    expect(a.output.match(/not cached, because it reads the clock: SELECT current_date/g)).toHaveLength(1);
  });

  test("explain says what a cached page was made from, and what last invalidated it", async () => {
    const id = ++lastId;
    await save(id, "explained");
    await cachedAt(a, `/data/${id}`);
    const text = await cli("explain", `${a.url}/data/${id}`);
    expect(text).toMatch(new RegExp(`hit, [\\d.]+ s old: the page /data/${id}\n`));
    expect(text).toContain("query: SELECT title FROM posts WHERE id = $1\n    it reads posts by id (");
    expect(text).toMatch(/last invalidated by sql#posts:id=\w+\/title/);
  });

  test("explain says why a dynamic answer's data misses, or goes stale", async () => {
    const text = await cli("explain", `${a.url}/api/tagged`);
    expect(text).toContain("it reads the whole table posts (views)");
    expect(text).toContain("No rule can produce the tag popular");
    expect(text).toMatch(/SELECT now\(\)\n.*is not cached, because it reads the clock.*It was not kept/s);
  });

  test("explain sees behind a login with --cookie", async () => {
    const url = `${a.url}/api/private`;
    expect(await cli("explain", url)).toBe(`401 ${url}\nIt read no cached value.\n`);
    expect(await cli("explain", url, "--cookie", "theme=dark; session=one")).toMatch(/^200 .*query: SELECT max\(id\)/s);
  });

  test("a visitor who sends explain's header learns nothing and stores nothing", async () => {
    const path = `/data/${++lastId}`;
    await cachedAt(a, path);
    const [plain, curious] = [await a.get(path), await a.get(path, { "x-cho-pho-explain": "guess" })];
    expect([curious.text, Object.keys(curious.headers)]).toEqual([plain.text, Object.keys(plain.headers)]);
    await cli("explain", a.url + path);
    expect(await redis.admin.keys("*guess")).toEqual([]);
  });

  test("watch prints invalidations as they happen", async () => {
    const child = spawn(process.execPath, [...command, "watch"], options);
    onTestFinished(() => child.kill("SIGKILL"));
    let output = "";
    child.stdout.on("data", (text) => (output += text));
    await eventually(() => expect(output).toContain("Watching"));
    await database.run("UPDATE posts SET views = 77 WHERE id = 99");
    await eventually(() => expect(output).toMatch(/Z sql#posts sql#posts\/views sql#posts:id=\w+ /));
    child.kill("SIGINT");
    expect(await once(child, "exit")).toEqual([0, null]);
  });
}
