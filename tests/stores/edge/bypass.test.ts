import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { get } from "node:http";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { held, page } from "@/packages/cache/tests/support/scripted-origin";
import { EDGES } from "@/tests/support/edges";
import { newPage, useEdge } from "./setup";

describe.each(EDGES)("the %s edge", (kind) => {
  const { edge, origin } = useEdge(kind, { PURGE_TOKEN: "" });

  test.each([
    "/api/prices/1",
    "/api/gia?ids=1,2",
    "/cart",
    "/gio-hang",
    "/admin/x?y=1",
    "/products/1/more",
    "/api/admin/metrics",
  ])("bypasses %s by its path, even if the origin calls it public", async (path) => {
    for (let times = 0; times < 2; times++) {
      const { cache, text, headers } = await edge.ask(path, { headers: { "edge-store": "catalogue" } });
      expect([cache, text, headers.age]).toEqual(["edge; fwd=bypass", path, undefined]);
    }
    expect(origin.requests.filter(({ url }) => url === path)).toHaveLength(2);
  });

  test("puts its Cache-Status after the origin's", async () => {
    origin.on("/api/prices/2", page("{}", { "Cache-Status": "redis; hit" }));
    expect((await edge.ask("/api/prices/2")).cache).toBe("redis; hit, edge; fwd=bypass");
  });

  test("gives each of many price requests its own answer, and none waits for an earlier one that is stuck", async () => {
    const paths = Array.from({ length: 60 }, (_, n) => `/api/prices?ids=${n + 1}`);
    const stuck = held(page("late"));
    origin.on("/api/gia", stuck.script);
    const late = edge.ask("/api/gia?ids=1");
    await stuck.arrived;
    for (const _ of [1, 2])
      expect(await Promise.all(paths.map(async (path) => (await edge.ask(path)).text))).toEqual(paths);
    stuck.release();
    expect((await late).text).toBe("late");
  });

  test("carries cookies both ways, keeps Host with its port, and appends the client's address", async () => {
    origin.on("/account", page("", { "Set-Cookie": ["a=1", "b=2"] }));
    const sent = { cookie: "cart=7", host: "shop.test:8443", "x-forwarded-for": "192.0.2.1" };
    expect((await edge.ask("/account", { headers: sent })).headers["set-cookie"]).toEqual(["a=1", "b=2"]);
    expect(origin.seen("/account")[0]?.headers).toMatchObject({ ...sent, "x-forwarded-for": "192.0.2.1, 127.0.0.1" });
    const path = newPage();
    await edge.ask(path);
    expect(origin.seen(path)[0]?.headers["x-forwarded-for"]).toBe("127.0.0.1");
  });

  test.each([{}, { "transfer-encoding": "chunked" }, { expect: "100-continue" }])(
    "carries a large upload with %o, and a large answer, whole",
    async (headers) => {
      const [path, body] = [newPage(), randomBytes(8_000_000)];
      origin.on(path, (response, seen) => response.end(seen.body));
      const answer = await edge.ask(path, { method: "POST", headers, body });
      expect([answer.cache, answer.body.equals(body)]).toEqual(["edge; fwd=bypass", true]);
    },
  );

  test("streams an answer before it has ended, and stops it when the visitor leaves", async () => {
    let closed: Promise<unknown> | undefined;
    origin.on("/feed.xml", (response) => {
      const writing = setInterval(() => response.write("x".repeat(100_000)), 10);
      closed = once(response, "close").then(() => clearInterval(writing));
    });
    const [response] = await once(get(`${edge.url}/feed.xml`), "response");
    expect(String((await once(response, "data"))[0])).toMatch(/^x+$/);
    response.destroy();
    await closed;
  });

  // Varnish does not watch a client while it waits for an origin.
  test.runIf(kind !== "varnish")("gives up an import whose sender leaves before the answer", async () => {
    const sender = new AbortController();
    const closed = new Promise((resolve) =>
      origin.on("/api/admin/imports", (response) => {
        response.once("close", () => resolve(response.writableEnded));
        sender.abort();
      }),
    );
    const sending = fetch(`${edge.url}/api/admin/imports`, { method: "POST", body: "a", signal: sender.signal });
    await expect(sending).rejects.toThrow("aborted");
    expect(await closed).toBe(false);
  });

  test("compresses a private page for those who take gzip", async () => {
    const html = "<p>Giỏ hàng</p>".repeat(20_000);
    origin.on("/checkout", page(html));
    const { body, headers } = await edge.ask("/checkout", { headers: { "accept-encoding": "gzip" } });
    expect(gunzipSync(body).toString()).toBe(html);
    expect(headers["server-timing"]).toContain('cache-status;desc="edge; fwd=bypass"');
    expect((await edge.ask("/checkout")).text).toBe(html);
  });

  test.each([
    "/metrics",
    "/metrics?x=1",
    "/metrics/",
    "/metrics#x",
    "//metrics",
    "/METRICS",
    "/%6detrics",
    "/%2Fmetrics",
    "/./metrics",
    "/cart/../metrics",
    "/cart\\..\\metrics",
    "/_next/static/%2e%2e/%2E./metrics",
    "http://shop.test/metrics",
  ])("never forwards %s", async (path) => {
    const before = origin.requests.length;
    const { status, headers } = await edge.ask(path);
    expect([status, headers["cache-control"]]).toEqual([404, "private, no-store"]);
    expect(origin.requests).toHaveLength(before);
  });

  test.each(["/products/%", "/products/l\xe1\xbb\xa5a", "/search?q=%00%ff%", `/search?q=${"x".repeat(12_000)}`])(
    "leaves odd URL %# for the origin to judge",
    async (path) => {
      // Node.js 20 takes raw bytes in a path, and Node.js 24 refuses them.
      const [direct] = await once(get(origin.url, { path }), "response");
      expect((await edge.ask(path)).status).toBe(direct.resume().statusCode);
    },
  );

  test("lets nobody purge when it has no secret", async () => {
    for (const authorization of ["Bearer", "Bearer undefined"]) {
      expect((await edge.ask("/", { method: "PURGE", headers: { authorization, "surrogate-key": "a" } })).status).toBe(
        401,
      );
    }
  });

  test("answers a client that offers to upgrade to HTTP/2", async () => {
    const headers = { connection: "Upgrade, HTTP2-Settings", upgrade: "h2c", "http2-settings": "" };
    expect((await edge.ask("/cart", { headers })).text).toBe("/cart");
  });

  test.each(["/cart/bytes", "/products/bytes"])("passes the bytes of a header of %s on unchanged", async (path) => {
    origin.on(path, page("", { "X-Name": "l\xe1\xbb\xa5a" }));
    for (let times = 0; times < 2; times++) expect((await edge.ask(path)).headers["x-name"]).toBe("l\xe1\xbb\xa5a");
  });
});

describe("the embedded edge in development", () => {
  const { edge, origin } = useEdge("embedded", { NODE_ENV: "development" });
  test("joins a WebSocket to the origin", async () => {
    origin.server.once("upgrade", (_request, socket) => {
      socket.write("HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n");
      socket.pipe(socket);
    });
    const headers = { connection: "Upgrade", upgrade: "websocket" };
    const [, socket] = await once(get(`${edge.url}/_next/hmr`, { headers }), "upgrade");
    socket.write("ping");
    expect(String((await once(socket, "data"))[0])).toBe("ping");
    socket.destroy();
  });

  test("finishes a request in flight after SIGTERM", async () => {
    const slow = held(page("done"));
    origin.on("/api/checkout", slow.script);
    const answer = edge.ask("/api/checkout", { method: "POST", body: "{}" });
    await slow.arrived;
    process.kill(edge.pid, "SIGTERM");
    await expect.poll(() => edge.ask("/cart").catch(({ code }) => code)).toBe("ECONNREFUSED");
    slow.release();
    expect((await answer).text).toBe("done");
  });
});
