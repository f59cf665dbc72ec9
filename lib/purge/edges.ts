import type { Settings } from "@/lib/platform/settings";

/** A cache in front of the shop, and how to purge it. */
export interface Edge {
  url: string;
  kind: "own" | "cloudflare" | "fastly";
  tagsPerRequest: number;
  /** What the edge sustains. It decides when a backlog is better purged whole. */
  tagsPerSecond: number;
  /** The longest wait between tries, unless the edge asks for more. */
  maxBackoffMs: number;
  request(tags: readonly string[]): RequestInit;
}

export type EdgeSettings = Pick<Settings, "PURGE_URLS" | "PURGE_TOKEN" | "CDN_API_TOKEN">;

/** The edges in PURGE_URLS. A CDN is known by the path of its purge API. */
export function configuredEdges({ PURGE_URLS = [], PURGE_TOKEN = "", CDN_API_TOKEN }: EdgeSettings): Edge[] {
  return [...new Set(PURGE_URLS)].map((url) => {
    const { pathname } = new URL(url);
    if (/\/zones\/\w+\/purge_cache\/?$/.test(pathname)) return cloudflare(url, CDN_API_TOKEN ?? PURGE_TOKEN);
    if (/\/service\/\w+\/purge\/?$/.test(pathname)) return fastly(url, CDN_API_TOKEN ?? PURGE_TOKEN);
    return own(url, PURGE_TOKEN);
  });
}

/** The embedded edge or Varnish. */
function own(url: string, token: string): Edge {
  return {
    url,
    kind: "own",
    // They travel in a header, of 8 kB at most.
    tagsPerRequest: 400,
    tagsPerSecond: 20_000,
    maxBackoffMs: 500,
    request: (tags) => ({
      method: "PURGE",
      headers: { Authorization: `Bearer ${token}`, "Surrogate-Key": tags.join(" ") },
    }),
  };
}

function cloudflare(url: string, token: string): Edge {
  return {
    url,
    kind: "cloudflare",
    tagsPerRequest: 100,
    // Five requests a minute, the limit of the Free plan.
    tagsPerSecond: (5 * 100) / 60,
    maxBackoffMs: 30_000,
    request: (tags) => postJson({ Authorization: `Bearer ${token}` }, { tags }),
  };
}

function fastly(url: string, token: string): Edge {
  return {
    url,
    kind: "fastly",
    tagsPerRequest: 256,
    // Each key counts towards 100,000 purges an hour.
    tagsPerSecond: 100_000 / 3600,
    maxBackoffMs: 30_000,
    request: (tags) => postJson({ "Fastly-Key": token }, { surrogate_keys: tags }),
  };
}

function postJson(headers: Record<string, string>, body: object): RequestInit {
  return { method: "POST", headers: { ...headers, "Content-Type": "application/json" }, body: JSON.stringify(body) };
}
