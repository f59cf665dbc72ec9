import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { type PolicyName, policyHeaders } from "@cho-pho/cache/policy";
import { createEdge } from "@/edge/server";
import { ROUTES } from "@/lib/routes";
import { range, sum } from "../../rig/numbers";

export const EDGES = 3;

export type Headers = Record<string, string>;
export type Site = (
  path: string,
  request: IncomingHttpHeaders,
) => Promise<{ headers: Headers; body: string; status?: number }>;

/** Three real edges in front of one small origin. */
export interface Network {
  /** What has reached the origin so far. Bytes are those of bodies. */
  origin: { requests: number; bytes: number };
  /** Goes to the edge whose turn it is. `hit` says that the visitor did not wait for the origin. */
  get(turn: number, path: string, headers?: Headers): Promise<{ body: string; hit: boolean }>;
  /** Returns how many stored pages the edges dropped. */
  purge(tags: string[]): Promise<number>;
}

/** The headers that the shop gives a good answer under one of its policies. */
export function shopHeaders(policy: PolicyName, lifetimes = { ttl: 600, swr: 30 }): Headers {
  return policyHeaders(policy, { method: "GET", status: 200, ...lifetimes });
}

export async function withNetwork<T>(site: Site, work: (network: Network) => Promise<T>): Promise<T> {
  const origin = { requests: 0, bytes: 0 };
  const originServer = createServer(async ({ url = "", headers: asked }, response) => {
    if (url === ROUTES.health.en) return response.end();
    const { status = 200, headers, body } = await site(url, asked);
    origin.requests++;
    origin.bytes += Buffer.byteLength(body);
    return response.writeHead(status, headers).end(body);
  });
  const [originUrls, purgeToken] = [[await listen(originServer)], randomUUID()];
  const edges = range(EDGES).map(() => createEdge({ originUrls, purgeToken, memoryMb: 16 }));
  const urls = await Promise.all(edges.map(listen));

  async function get(turn: number, path: string, headers?: Headers): ReturnType<Network["get"]> {
    const response = await fetch(urls[turn % EDGES] + path, { headers });
    if (!response.ok) throw new Error(`an edge answered ${response.status} for ${path}`);
    return { body: await response.text(), hit: Boolean(response.headers.get("cache-status")?.includes("edge; hit")) };
  }

  async function purgeAt(url: string, tags: string[]): Promise<number> {
    const headers = { Authorization: `Bearer ${purgeToken}`, "Surrogate-Key": tags.join(" ") };
    return (await (await fetch(url, { method: "PURGE", headers })).json()).purged;
  }

  try {
    return await work({
      origin,
      get,
      purge: async (tags) => sum(await Promise.all(urls.map((url) => purgeAt(url, tags)))),
    });
  } finally {
    for (const server of [...edges, originServer]) server.close().closeAllConnections();
  }
}

async function listen(server: Server): Promise<string> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
