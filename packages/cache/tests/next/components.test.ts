import { cpSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { readBuildNote, writeBuildNote } from "../../src/next/build-note.ts";
import { install } from "../../src/postgres/index.ts";
import { usePostgres, useRedis } from "../harness.ts";
import { eventually, freePort, removeDir, startLink, tempDir } from "../servers.ts";
import { buildApp, launchNode, NEXT, ROOT, useInstances, VERSION } from "./apps.ts";
import { commonTests, newId, RSC } from "./common.ts";
import config from "./fixtures/components/cache.config.mjs";
import { liveTests } from "./live.ts";
import { useSource } from "./source.ts";
import { useVarnish } from "./varnish.ts";

// An app with Cache Components and PostgreSQL, which runs from its standalone folder, away from all node_modules.
const [app, redis, { sql, url: database, run }] = [await buildApp("components"), await useRedis(), await usePostgres()];
await run("CREATE TABLE posts (id text PRIMARY KEY, title text); CREATE TABLE unwatched (LIKE posts INCLUDING ALL)");
await install(database, config);
const writeTo = (table) => (id, title) =>
  sql`INSERT INTO ${sql(table)} VALUES (${id}, ${title}) ON CONFLICT (id) DO UPDATE SET title = ${title}`;
const [update, write] = [writeTo("posts"), writeTo("unwatched")];
const source = await useSource(
  async (id) => (await sql`SELECT title FROM (TABLE posts UNION TABLE unwatched) AS every WHERE id = ${id}`)[0]?.title,
);
await update("built", "before the start");

const UNCONFIRMED = "cho-pho; hit; detail=unconfirmed";

function deploy(onDone) {
  const root = tempDir();
  onDone(() => removeDir(root));
  cpSync(join(app.dir, ".next/standalone"), root, { recursive: true, verbatimSymlinks: true });
  return join(root, relative(ROOT, app.dir));
}

function withScripts(dir) {
  cpSync(join(app.dir, ".next/static"), join(dir, ".next/static"), { recursive: true });
  return dir;
}

const edgePort = await freePort();
const env = {
  REDIS_URL: redis.url,
  DATABASE_URL: database,
  SOURCE_URL: source.url,
  PURGE_URLS: `http://127.0.0.1:${edgePort}`,
};
const instances = await useInstances(3, ["server.js"], withScripts(deploy(afterAll)), env);
const [a, b] = instances;
const varnish = await useVarnish(edgePort, a);
const routes = ["/posts", "/api/posts"];
const { titles, everywhere, cached, edited, atEdge, freezeRedis } = commonTests({
  ...{ instances, source, varnish, redis, write, routes },
  pages: ["/posts"],
  // Before 16.4, Cache Components render the payload for a navigation on each request.
  payload: VERSION >= 1604 ? RSC : {},
});

liveTests({ origin: b, update });

test("it builds with neither store, and without a warning", () => {
  expect(app.output).not.toMatch(/@cho-pho|redis|error/i);
});

test.each(["plain", "Huế, a b"])(
  "plain SQL reaches every instance and Varnish, with no stale answer: %s",
  async (name) => {
    const id = `${name}${newId()}`;
    const path = `/headings/${encodeURIComponent(id)}`;
    await cached(path, id, "first");
    await atEdge(path);
    await update(id, "second");
    // Varnish is purged only after every instance has applied the change.
    await eventually(async () => expect(await varnish.title(path)).toBe("second"));
    expect(await titles(path)).toEqual(everywhere("second"));
  },
);

test("pages carry the configuration's allPagesTag, by which TRUNCATE purges them", async () => {
  const { path } = await edited("/posts");
  await atEdge(path);
  expect((await a.get(path)).headers["surrogate-key"]).toMatch(/^every-page /);
  await run("TRUNCATE posts");
  await eventually(async () => expect(await varnish.title(path)).toBe("second"));
});

test.runIf(VERSION >= 1603)("an outer value is no fresher than the older call that it joined", async () => {
  const id = newId();
  const release = source.hold(id);
  const inner = a.title(`/posts/${id}`);
  await source.loaded(id);
  await write(id, "second");
  await b.revalidate({ tag: `post:${id}` });
  const outer = a.get(`/headings/${id}`);
  await source.loaded(`${id}-outer`);
  release();
  expect([await inner, (await outer).title]).toEqual(["first", "first"]);
  expect((await outer).headers["cache-control"]).toBe("private, no-store");
  expect(await titles(`/headings/${id}`)).toEqual(everywhere("second"));
});

test("a stream that fails halfway is not stored", async () => {
  const id = newId();
  source.failing.add(id);
  expect((await a.get(`/api/parts/${id}`)).status).toBe(500);
  source.failing.delete(id);
  expect(await titles(`/api/parts/${id}`)).toEqual(everywhere("first first"));
});

test("a partly prerendered page follows in its shell and in its holes, and nobody waits for it", async () => {
  const id = newId();
  const path = `/partial/${id}`;
  const waited = await a.metric("cache_fill_waited_milliseconds_total");
  for (const headers of [{}, RSC, {}, RSC]) expect((await a.get(path, headers)).text).toContain("first");
  expect((await a.metric("cache_fill_waited_milliseconds_total")) - waited).toBeLessThan(2500);
  await Promise.all([update("shell", "new shell"), update(id, "new hole")]);
  expect((await a.get(path)).headers["cache-status"] ?? "").not.toContain("ahead");
  for (const instance of instances)
    await eventually(async () => expect((await instance.get(path)).text).toMatch(/<h1>new shell.*<h2>new hole/s));
});

test("an empty shell, which only the build can make, is served without the build's data", async () => {
  await update("frame", "the new frame");
  await fetch(`${a.url}/api/settle`, { method: "POST" });
  for (const id of ["built", newId()]) {
    const { status, text } = await a.get(`/streamed/${id}`);
    expect([status, text]).toEqual([200, expect.stringContaining("the new frame")]);
    expect(text).not.toContain("from the build");
    await eventually(async () => expect((await b.get(`/streamed/${id}`)).headers["x-nextjs-cache"]).toBe("HIT"));
  }
});

test("a page that the build prerendered is rendered again after a change, and not left to its route's shell", async () => {
  for (const title of ["second", "third"]) {
    await update("picture", title);
    await fetch(`${a.url}/api/settle`, { method: "POST" });
    expect(await titles("/framed/picture")).toEqual(everywhere(title));
  }
});

test("revalidateTag while Redis is away is kept", async () => {
  const { id, path, tag } = await edited("/posts");
  const thaw = freezeRedis();
  expect((await a.revalidate({ tag })).status).toBe(200);
  expect(await titles(path)).toEqual(everywhere("second"));
  await thaw();
  expect(await titles(path)).toEqual(everywhere("second"));
  await cached(path, id, "second");
});

test("builds share invalidations, and never pages", async () => {
  const dir = deploy(onTestFinished);
  writeFileSync(join(dir, ".next/BUILD_ID"), "the-next-build");
  const newer = await launchNode(["server.js"], dir, { ...env, PURGE_URLS: "" });
  onTestFinished(() => newer.stop());
  await newer.fresh();
  const { path, tag } = await edited("/posts");
  expect([await newer.title(path), await a.title(path)]).toEqual(["second", "first"]);
  await newer.revalidate({ tag });
  expect(await a.title(path)).toBe("second");
});

const renewNote = (dir) => writeBuildNote(join(dir, ".next"), readBuildNote(join(dir, ".next")).options);

test("a deploy purges the edge, and the old build's pages stay out of it while both run", async () => {
  const { path } = await edited("/posts");
  const fromEdge = await atEdge(path);
  const dir = deploy(onTestFinished);
  // What a second build writes, when `deploymentId` gives it the same build id.
  renewNote(dir);
  const newer = await launchNode(["server.js"], dir, env);
  onTestFinished(() => newer.stop());
  await eventually(async () => expect((await fromEdge()).headers["cache-control"]).toBe("private, no-store"), 60_000);
  await newer.fresh();
  const page = await newer.get(path);
  expect([page.title, page.headers["cache-control"]]).toEqual(["second", expect.stringContaining("s-maxage")]);
  // It is rolled back.
  await newer.stop();
  await atEdge(path);
});

test("an older build's scripts are served by an instance that lacks them", async () => {
  const [older, newer] = [withScripts(deploy(onTestFinished)), deploy(onTestFinished)];
  renewNote(newer);
  const start = async (dir) => {
    const instance = await launchNode(["server.js"], dir, { ...env, PURGE_URLS: "" });
    onTestFinished(() => instance.stop());
    await instance.fresh();
    return instance;
  };
  const old = await start(older);
  const [script] = /\/_next\/static\/[^"]+\.js/.exec((await old.get("/edit")).text);
  const { text } = await old.get(script);
  const current = await start(newer);
  await eventually(async () => expect((await current.get(script)).status).toBe(200));
  await old.stop();
  for (const encoding of ["gzip", "identity", "identity"]) {
    const file = await current.get(script, { "Accept-Encoding": encoding });
    expect([file.status, file.text]).toEqual([200, text]);
    expect(file.headers).toMatchObject({
      "cache-control": "public, max-age=31536000, immutable",
      "content-type": expect.stringContaining("javascript"),
    });
  }
  expect((await current.get("/_next/static/none.js")).status).toBe(404);
});

test("with PostgreSQL away, the last values are served, marked, unless a change is known", async () => {
  const link = await startLink(database);
  const instance = await launchNode(["server.js"], deploy(onTestFinished), { ...env, DATABASE_URL: link.url });
  onTestFinished(() => instance.stop().then(link.close));
  await instance.fresh();
  const [page, data, changed] = [await edited("/posts"), await edited("/api/posts"), await edited("/posts")];
  await a.revalidate({ tag: changed.tag });
  link.cut();
  await eventually(async () => expect(await instance.metric("outbox_lag_seconds")).toBeGreaterThan(1));
  for (const { id } of [page, data, changed]) source.failing.add(id);
  for (const [path, sent] of [[page.path], [page.path, RSC], [data.path]]) {
    const { status, text, headers } = await instance.get(path, sent);
    expect([status, text]).toEqual([200, expect.stringContaining("first")]);
    expect(headers).toMatchObject({ "cache-control": "private, no-store", "cache-status": UNCONFIRMED });
  }
  expect((await instance.get(changed.path)).status).toBe(500);
  link.mend();
  await eventually(async () => expect((await instance.get(page.path)).headers["cache-status"]).not.toBe(UNCONFIRMED));
});

test("rules without DATABASE_URL stop the start", async () => {
  const instance = await launchNode(["server.js"], deploy(onTestFinished), { ...env, DATABASE_URL: "" });
  onTestFinished(() => instance.stop());
  expect(await instance.exited).toEqual([1, null]);
  expect(instance.output).toContain("@cho-pho/cache: DATABASE_URL is not set");
});

test("a page from the build stays outdated after revalidatePath, for a new instance on an empty Redis", async () => {
  await write("untagged", "second");
  expect(await titles("/untagged")).toEqual(everywhere("from the build"));
  await a.revalidate({ path: "/untagged" });
  await redis.admin.flushall();
  const instance = await launchNode(["server.js"], deploy(onTestFinished), env);
  onTestFinished(() => instance.stop());
  await instance.fresh();
  expect(await instance.title("/untagged")).toBe("second");
});

test("next dev caches, and follows plain SQL", async () => {
  const dev = await launchNode([NEXT, "dev", "--hostname", "127.0.0.1"], app.dir, env);
  onTestFinished(() => dev.stop());
  await dev.fresh();
  const id = newId();
  const path = `/api/posts/${id}`;
  expect((await dev.get(path)).status, dev.output).toBe(200);
  await eventually(async () => {
    const loads = source.loads(id);
    expect([await dev.title(path), source.loads(id)]).toEqual(["first", loads]);
  });
  await update(id, "second");
  await fetch(`${a.url}/api/settle`, { method: "POST" });
  expect(await dev.title(path)).toBe("second");
});
