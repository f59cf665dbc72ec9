import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { range } from "../harness.ts";
import { eventually } from "../servers.ts";
import { VERSION } from "./apps.ts";

/** Next.js 15 has neither `updateTag` nor profiles in `revalidateTag`. */
const since16 = test.runIf(VERSION >= 1600);

export const newId = () => randomUUID().slice(0, 8);
export const RSC = { RSC: "1" };
export const SEGMENT = { RSC: "1", "Next-Router-Prefetch": "1", "Next-Router-Segment-Prefetch": "/_tree" };

/** Fills in the form whose Server Action calls `updateTag`, and returns what submits it. */
export async function editForm(instance, tag) {
  const body = new FormData();
  body.set(/\$ACTION_ID_\w+/.exec((await instance.get("/edit")).text)[0], "");
  body.set("tag", tag);
  return () => fetch(`${instance.url}/edit`, { method: "POST", body });
}

/** What must hold with and without Cache Components. `routes` show a post by its id, and `pages` are cached whole. */
export function commonTests({ instances, source, varnish, redis, write, routes, pages, payload = RSC }) {
  const [a, b, c] = instances;
  const titles = (path) => Promise.all(instances.map((instance) => instance.title(path)));
  const everywhere = (title) => instances.map(() => title);
  const allFresh = () => Promise.all(instances.map((instance) => instance.fresh()));
  const total = async (name) =>
    (await Promise.all(instances.map((instance) => instance.metric(name)))).reduce((sum, each) => sum + each);

  /** Waits until every instance serves the title without loading it. */
  const cached = (path, id, title) =>
    eventually(async () => {
      const before = [source.loads(id), await total("cache_loads_total")];
      expect(await titles(path), a.output.slice(-800)).toEqual(everywhere(title));
      expect([source.loads(id), await total("cache_loads_total")]).toEqual(before);
    });

  /** Changes a title in a way that no trigger sees. */
  async function edited(route) {
    const id = newId();
    await cached(`${route}/${id}`, id, "first");
    await write(id, "second");
    expect(await titles(`${route}/${id}`)).toEqual(everywhere("first"));
    return { id, path: `${route}/${id}`, tag: `post:${id}` };
  }

  describe.each(routes)("%s", (route) => {
    test("60 concurrent misses on three instances make one load", async () => {
      await cached(`${route}/warm`, "warm", "first");
      const id = newId();
      const misses = await total("cache_misses_total");
      const release = source.hold(id);
      const answers = Promise.all(range(60).map((n) => instances[n % 3].title(`${route}/${id}`)));
      await source.loaded(id);
      await eventually(async () => expect(await total("cache_misses_total")).toBeGreaterThan(misses));
      release();
      expect(new Set(await answers)).toEqual(new Set(["first"]));
      expect(source.loads(id)).toBe(1);
    });

    test("revalidateTag has reached every instance when its route answers", async () => {
      const { id, path, tag } = await edited(route);
      expect((await a.revalidate({ tag })).status).toBe(200);
      expect(await titles(path)).toEqual(everywhere("second"));
      await cached(path, id, "second");
    });

    test("so has revalidatePath", async () => {
      const { id, path } = await edited(route);
      await b.revalidate({ path });
      expect(await titles(path)).toEqual(everywhere("second"));
      await cached(path, id, "second");
    });

    test("so has updateTag, in a Server Action", async () => {
      const { path, tag } = await edited(route);
      const submit = await editForm(c, tag);
      expect((await submit()).status).toBe(200);
      expect(await titles(path)).toEqual(everywhere("second"));
    });

    since16('revalidateTag with "max" gives one stale answer, which no edge may keep, and then hits', async () => {
      const { id, path, tag } = await edited(route);
      const loads = source.loads(id);
      await a.revalidate({ tag, profile: "max" });
      const stale = await b.get(path);
      expect(stale.title).toBe("first");
      if (pages.includes(route)) expect(stale.headers["cache-control"]).toBe("private, no-store");
      // Next.js loads again for each stale `'use cache'` answer, so nobody else asks until the new value is stored.
      await eventually(async () => expect(await b.metric("cache_loads_in_flight")).toBe(0));
      await eventually(async () => expect(await b.title(path)).toBe("second"));
      await cached(path, id, "second");
      expect(source.loads(id)).toBe(loads + 1);
    });

    since16(
      "revalidateTag with a few seconds gives a stale answer until they are up, however old the value",
      async () => {
        const [within, after] = [await edited(route), await edited(route)];
        await a.revalidate({ tag: after.tag, profile: { expire: 1 } });
        await sleep(1000);
        expect(await b.title(after.path)).toBe("second");
        await a.revalidate({ tag: within.tag, profile: { expire: 50 } });
        expect(await b.title(within.path)).toBe("first");
        await cached(within.path, within.id, "second");
      },
    );

    test("a slow reader does not store an old value, nor leave it at an edge", async () => {
      const id = newId();
      const release = source.hold(id);
      const slow = a.get(`${route}/${id}`);
      await source.loaded(id);
      await write(id, "second");
      await b.revalidate({ tag: `post:${id}` });
      release();
      expect((await slow).title).toBe("first");
      if (pages.includes(route)) expect((await slow).headers["cache-control"]).toBe("private, no-store");
      expect(await titles(`${route}/${id}`)).toEqual(everywhere("second"));
    });

    test("those who wait for a load that fails go on at once, and the failure is not stored", async () => {
      const id = newId();
      const waited = await total("cache_fill_waited_milliseconds_total");
      source.failing.add(id);
      for (const _ of range(3)) await titles(`${route}/${id}`);
      source.failing.delete(id);
      expect(await titles(`${route}/${id}`)).toEqual(everywhere("first"));
      // Nobody sat out a lease of five seconds.
      expect((await total("cache_fill_waited_milliseconds_total")) - waited).toBeLessThan(4500);
    });
  });

  test("a page that the build prerendered is not trusted past a change that nobody saw", async () => {
    expect(await titles("/posts/built")).toEqual(everywhere("before the start"));
    await cached("/posts/built", "built", "before the start");
    expect((await a.get("/posts/built")).headers["x-nextjs-cache"]).toBe("HIT");
  });

  test("HTML, RSC payloads and segments come back from Redis byte for byte", async () => {
    const id = newId();
    await write(id, "Chợ Phố 🏮");
    const loads = await b.metric("cache_loads_total");
    for (const headers of [{}, payload, SEGMENT]) {
      const [made, read] = [await a.get(`/posts/${id}`, headers), await b.get(`/posts/${id}`, headers)];
      expect([made.status, read.headers["x-nextjs-cache"]]).toEqual([200, "HIT"]);
      expect(read.bytes.length).toBeGreaterThan(50);
      expect(read.bytes.equals(made.bytes)).toBe(true);
    }
    expect(await b.title(`/posts/${id}`)).toBe("Chợ Phố 🏮");
    expect(await b.metric("cache_loads_total")).toBe(loads);
  });

  test("a page is compressed once for each version, and only for those who take gzip", async () => {
    const { path, tag } = await edited("/posts");
    for (const title of ["first", "second"]) {
      const plain = await a.get(path, { "Accept-Encoding": "gzip;q=0" });
      expect([plain.title, plain.headers["content-encoding"]]).toEqual([title, undefined]);
      const [made, kept] = [await a.get(path), await a.get(path)];
      for (const { text, headers } of [made, kept]) {
        expect([text, headers["content-encoding"]]).toEqual([plain.text, "gzip"]);
        expect(headers.vary).toContain("Accept-Encoding");
        expect(headers["surrogate-key"]).toContain(tag);
      }
      // Only bytes that were ready can go out with their length.
      expect(Number(kept.headers["content-length"])).toBeLessThan(plain.bytes.length / 2);
      await a.revalidate({ tag });
    }
  });

  test("a page, its payload and its segments are replayed, until they change", async () => {
    const { path, tag } = await edited("/posts");
    for (const headers of [{}, payload, SEGMENT]) {
      for (const _ of range(2)) await a.get(path, headers);
      expect((await a.get(path, headers)).headers["cache-status"]).toBe("cho-pho; hit; detail=ahead");
    }
    await b.revalidate({ tag });
    for (const headers of [payload, {}]) expect((await a.get(path, headers)).text).toContain("second");
  });

  test("a hit comes from memory", async () => {
    const { path } = await edited("/posts");
    await a.revalidate({ tag: "unrelated" });
    const hits = await a.metric("cache_memory_hits_total");
    await a.get(path);
    expect(await a.metric("cache_memory_hits_total")).toBe(hits + 1);
  });

  since16("a failed render does not make the previous page fresh", async () => {
    const { id, path, tag } = await edited("/posts");
    await a.revalidate({ tag, profile: "max" });
    source.failing.add(id);
    const [loads, logged] = [source.loads(id), a.output.length];
    await a.get(path);
    await source.loaded(id, loads + 1);
    await eventually(() => expect(a.output.slice(logged)).toContain("The source failed"));
    source.failing.delete(id);
    for (const instance of instances) {
      const [segment, page] = [await instance.get(path, SEGMENT), await instance.get(path)];
      if (page.title !== "first") continue;
      for (const { headers } of [segment, page]) expect(headers["cache-control"]).toBe("private, no-store");
    }
    await cached(path, id, "second");
  });

  /** Waits until Varnish serves the page. It goes straight to the URL with `_rsc`, to which Next.js redirects. */
  async function atEdge(path, headers = {}) {
    const { pathname, search } = new URL((await a.get(path, headers)).url);
    const get = () => varnish.get(pathname + search, headers);
    await eventually(async () => expect(Number((await get()).headers["edge-hits"])).toBeGreaterThan(0));
    return get;
  }

  test.each([{ expire: 0 }, "max"])(
    "Varnish loses a page's HTML, RSC and segments, and no other: %j",
    async (profile) => {
      const [{ path, tag }, other] = [await edited("/posts"), await edited("/posts")];
      const [html, rsc, segment] = [await atEdge(path), await atEdge(path, payload), await atEdge(path, SEGMENT)];
      const bystander = await atEdge(other.path);
      await b.revalidate({ tag, profile });
      for (const get of [html, rsc]) await eventually(async () => expect((await get()).text).toContain("second"));
      expect((await segment()).headers["edge-hits"]).toBe("0");
      expect((await bystander()).headers["edge-hits"]).not.toBe("0");
    },
  );

  // Next.js 16.0 to 16.3 fail on a parameter with a percent sign.
  const offer = VERSION >= 1600 && VERSION < 1604 ? "Huế, half off" : "Huế, 50% off";

  test.each(["a b", "a,b", "Huế", offer])("a tag may hold %j", async (name) => {
    const id = `${name}${newId()}`;
    const path = `/posts/${encodeURIComponent(id)}`;
    await cached(path, id, "first");
    await atEdge(path);
    const { headers } = await a.get(path);
    expect(headers["surrogate-key"]).toMatch(/^[!-+\--~]+( [!-+\--~]+)*$/);
    await write(id, "second");
    await b.revalidate({ tag: `post:${id}` });
    expect(await titles(path)).toEqual(everywhere("second"));
    await eventually(async () => expect(await varnish.title(path)).toBe("second"));
  });

  test("the metrics need their token", async () => {
    expect((await a.get("/api/metrics", { Authorization: "Bearer wrong" })).status).toBe(401);
    expect(await a.metric("cache_hit_ratio")).toBeGreaterThan(0);
  });

  /** Returns what thaws it. */
  function freezeRedis() {
    process.kill(redis.pid(), "SIGSTOP");
    const thaw = () => process.kill(redis.pid(), "SIGCONT") && allFresh();
    onTestFinished(thaw);
    return thaw;
  }

  test("while Redis is frozen, a read is a miss", async () => {
    const bypasses = await total("cache_bypasses_total");
    freezeRedis();
    for (const route of routes) expect(await titles(`${route}/${newId()}`)).toEqual(everywhere("first"));
    expect(await total("cache_bypasses_total")).toBeGreaterThanOrEqual(bypasses + 3 * routes.length);
  });

  return { titles, everywhere, cached, edited, atEdge, freezeRedis };
}
