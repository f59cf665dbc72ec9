import { once } from "node:events";
import { createServer } from "node:http";
import { afterAll, vi } from "vitest";

/** Where the fixtures load their titles. It counts the loads, and can fail them, or hold one after it has read. */
export async function useSource(read) {
  const loads = new Map();
  const holds = new Map();
  const failing = new Set();
  const server = createServer(async (request, response) => {
    const id = decodeURIComponent(request.url.slice(1));
    const title = (await read(id)) ?? "first";
    const hold = holds.get(id);
    holds.delete(id);
    loads.set(id, (loads.get(id) ?? 0) + 1);
    await hold;
    response.writeHead(failing.has(id) ? 500 : 200).end(failing.has(id) ? "failed" : title);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  afterAll(() => void server.close().closeAllConnections());

  const source = {
    url: `http://127.0.0.1:${server.address().port}`,
    failing,
    loads: (id) => loads.get(id) ?? 0,
    /** A barrier: resolves once this many loads have read the title. */
    loaded: (id, count = 1) => vi.waitUntil(() => source.loads(id) >= count, { timeout: 30_000, interval: 5 }),
    /** Holds the next load back, until the result is called. */
    hold(id) {
      let release = () => {};
      holds.set(id, new Promise((resolve) => (release = resolve)));
      return release;
    },
  };
  return source;
}
