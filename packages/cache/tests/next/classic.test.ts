import { expect, onTestFinished, test, vi } from "vitest";
import { withCache } from "../../src/next/index.ts";
import { useRedis } from "../harness.ts";
import { eventually, freePort } from "../servers.ts";
import { buildApp, launchNode, rawHeaders, START, useInstances, VERSION } from "./apps.ts";
import { commonTests, editForm, newId } from "./common.ts";
import { useSource } from "./source.ts";
import { useVarnish } from "./varnish.ts";

// An app without Cache Components or a database, under next start.
const [app, redis] = [await buildApp("classic"), await useRedis()];
const posts = new Map([["built", "before the start"]]);
const source = await useSource((id) => posts.get(id));
const write = (id, title) => posts.set(id, title);

const edgePort = await freePort();
const env = { REDIS_URL: redis.url, SOURCE_URL: source.url, PURGE_URLS: `http://127.0.0.1:${edgePort}` };
const instances = await useInstances(3, START, app.dir, env);
const [a, b] = instances;
const varnish = await useVarnish(edgePort, a);
const pages = ["/posts", "/feeds"];
const { titles, everywhere, cached, edited, atEdge, freezeRedis } = commonTests({
  ...{ instances, source, varnish, redis, write, pages },
  routes: [...pages, "/api/posts", "/api/fetched"],
});

test("it builds with neither store, and with middleware on the edge runtime", async () => {
  expect(app.output).not.toMatch(/@cho-pho|redis|error/i);
  expect(await a.title("/from-middleware")).toBe("middleware");
});

test("its keys are in the namespace that it was given", async () => {
  expect(new Set((await redis.admin.keys("*")).map((key) => key.split(":")[0]))).toEqual(new Set(["classic"]));
});

test("a route keeps its own surrogate keys", async () => {
  expect((await a.get("/feeds/own")).headers["surrogate-key"]).toMatch(/^all-pages .*post:own.* feeds$/);
});

test("a page with hundreds of tags has short headers, and its last tag still purges it", async () => {
  const { path, tag } = await edited("/crowded");
  await atEdge(path);
  const keys = (await a.get(path)).headers["surrogate-key"];
  expect(keys).toMatch(/ ~more$/);
  expect(keys).not.toContain(tag);
  await b.revalidate({ tag });
  await eventually(async () => expect(await varnish.title(path)).toBe("second"));
});

test.each([
  ["/crowded", {}],
  ["/crowded", { "X-Long-Policy": "yes" }],
  ["/uuids", {}],
])("all the headers of %s with %j fit nginx's default buffer", async (route, headers) => {
  const path = `${route}/${newId()}`;
  for (const instance of [a, a, b]) {
    const head = await rawHeaders(instance, path, headers);
    expect(head.length).toBeLessThanOrEqual(4096);
    expect(head).toMatch(/^surrogate-key: all-pages /im);
    expect(head).not.toMatch(/^cache-tag|no-store/im);
    // Fifty UUIDs need no overflow tag, which any purge would remove.
    expect(head.includes("~more")).toBe(route === "/crowded");
  }
});

test.each([
  ["no edge", "", []],
  ["Cloudflare", `http://127.0.0.1:${await freePort()}/zones/1/purge_cache`, ["cache-tag"]],
])("with %s, only the header that is read is sent", async (_, PURGE_URLS, names) => {
  const instance = await launchNode(START, app.dir, { ...env, PURGE_URLS });
  onTestFinished(() => instance.stop());
  await instance.fresh();
  const path = `/posts/${newId()}`;
  await a.get(path);
  const { headers } = await instance.get(path);
  expect(Object.keys(headers).filter((name) => /^(cache-tag|surrogate-key)$/.test(name))).toEqual(names);
  expect(headers["cache-control"]).toContain("s-maxage");
});

test("made-up URLs take no memory, and leave Redis within a minute", async () => {
  await a.get(`/missing/${newId()}`);
  const [keys, bytes] = [await redis.admin.keys("classic:next:*"), await a.metric("cache_memory_bytes")];
  const path = `/missing/${newId()}`;
  expect((await a.get(path)).status).toBe(404);
  expect(await a.metric("cache_memory_bytes")).toBe(bytes);
  expect((await b.get(path)).headers["x-nextjs-cache"]).toBe("HIT");
  const [key] = (await redis.admin.keys("classic:next:*")).filter((each) => !keys.includes(each));
  expect(await redis.admin.ttl(key)).toBeLessThanOrEqual(60);
  expect(await redis.admin.hstrlen(key, "value")).toBeLessThan(5000);
});

test.runIf(VERSION >= 1602)("an image is made again when its time is up", async () => {
  const state = async () => (await b.get("/_next/image?url=/dot.png&w=640&q=75")).headers["x-nextjs-cache"];
  expect(await state()).toBe("MISS");
  for (const next of ["STALE", "HIT"]) await eventually(async () => expect(await state()).toBe(next));
});

test("a page without tags is the build's until its path is revalidated, whatever Redis forgets", async () => {
  const forget = async () => {
    const bypass = `/posts/${newId()}`;
    await titles(bypass);
    await redis.admin.flushall();
    await eventually(async () => expect(await redis.admin.exists("classic:feed")).toBe(1));
    write(bypass.slice(7), "second");
    await cached(bypass, bypass.slice(7), "second");
  };
  write("untagged", "second");
  expect(await titles("/untagged")).toEqual(everywhere("from the build"));
  await forget();
  expect(await titles("/untagged")).toEqual(everywhere("from the build"));
  expect((await b.get("/untagged")).headers["cache-control"]).toContain("s-maxage");
  await a.revalidate({ path: "/untagged" });
  await forget();
  await eventually(async () => expect(await titles("/untagged")).toEqual(everywhere("second")));
});

/** The Pages Router renders for a crawler, and gives a browser its loading page. */
const CRAWLER = { "User-Agent": "Googlebot" };

test("the Pages Router keeps its loading page, and res.revalidate reaches every instance and Varnish", async () => {
  const id = newId();
  const path = `/legacy/${id}`;
  expect(await a.title(path)).toBe("loading");
  await a.get(path, CRAWLER);
  await cached(path, id, "first");
  await atEdge(path);
  write(id, "second");
  expect((await b.get(`/api/regenerate?path=${path}`)).status).toBe(200);
  for (const instance of instances) expect((await instance.get(path, CRAWLER)).title).toBe("second");
  await eventually(async () => expect(await varnish.title(path)).toBe("second"));
});

test("a request that arrives while the server starts leaves no page at an edge without its tags", async () => {
  const instance = await launchNode(START, app.dir, env);
  onTestFinished(() => instance.stop());
  const { headers } = await vi.waitFor(() => instance.get(`/legacy/${newId()}`, CRAWLER), {
    interval: 2,
    timeout: 60_000,
  });
  expect(headers["cache-status"]).toBe("cho-pho; fwd=miss");
  expect(headers["surrogate-key"] ?? headers["cache-control"]).toMatch(/^all-pages |^private, no-store$/);
});

test("a page is rendered again when its time is up", async () => {
  const id = `brief${newId()}`;
  expect((await a.get(`/legacy/${id}`, CRAWLER)).title).toBe("first");
  write(id, "second");
  await eventually(async () => expect(await titles(`/legacy/${id}`)).toEqual(everywhere("second")));
});

test("an invalidation while Redis is away fails loudly, and still takes effect afterwards", async () => {
  const { id, path, tag } = await edited("/posts");
  const submit = await editForm(b, tag);
  const thaw = freezeRedis();
  const [answer, action] = await Promise.all([a.revalidate({ tag }), submit()]);
  expect(action.status).toBe(503);
  expect([answer.status, await answer.text()]).toEqual([503, expect.stringContaining("could not be recorded")]);
  await eventually(() => expect(a.output).toContain("Redis did not record an invalidation"));
  await thaw();
  await cached(path, id, "second");
});

test.each([
  [{ REDIS_URL: "" }, "The cache needs REDIS_URL"],
  [{ REDIS_URL: "localhost" }, "REDIS_URL must be"],
  [{ DATABASE_URL: "mysql://127.0.0.1/app" }, "DATABASE_URL must be"],
])("%j stops the start with one line", async (wrong, line) => {
  const instance = await launchNode(START, app.dir, { ...env, ...wrong });
  onTestFinished(() => instance.stop());
  expect(await instance.exited).toEqual([1, null]);
  expect(instance.output.trim().split("\n").at(-1)).toContain(`@cho-pho/cache: ${line}`);
});

test("withCache refuses what it cannot honour", () => {
  expect(() => withCache({ cacheHandler: "./mine.js" })).toThrow("Remove yours");
  expect(() => withCache({}, { redis: "redis://127.0.0.1" })).toThrow('no option "redis"');
  expect(() => withCache({}, { memoryBytes: -1 })).toThrow("a whole number of bytes");
});
