/** A cache in front of the app, and how to purge it. */
export interface Edge {
  url: string;
  kind: "own" | "cloudflare" | "fastly";
  tagsPerRequest: number;
  /** Where the tags travel in a header, the room that they have. */
  bytesPerRequest?: number;
  /** What the edge sustains. It decides when a backlog is better purged whole. */
  tagsPerSecond: number;
  /** The longest wait between tries, unless the edge asks for more. */
  maxBackoffMs: number;
  request(tags: readonly string[]): RequestInit;
}

export interface PurgeSettings {
  /** The edges, or the purge APIs of CDNs. */
  urls?: readonly string[];
  token?: string;
  /** For Cloudflare and Fastly, where it differs from `token`. */
  cdnToken?: string;
  /** Seconds that an edge keeps a page. A backlog that would take longer to send becomes one purge of every page. */
  pageLifetime?: number;
}

/** A CDN is known by the path of its purge API. */
export function configuredEdges({ urls = [], token = "", cdnToken = token }: PurgeSettings): Edge[] {
  return [...new Set(urls)].map((url) => {
    if (!/^https?:\/\//.test(url) || !URL.canParse(url)) throw new Error("PURGE_URLS must list http or https URLs");
    const { pathname } = new URL(url);
    if (/\/zones\/\w+\/purge_cache\/?$/.test(pathname)) return cloudflare(url, cdnToken);
    if (/\/service\/\w+\/purge\/?$/.test(pathname)) return fastly(url, cdnToken);
    return own(url, token);
  });
}

/** Varnish with xkey, or any cache that takes `PURGE` with `Surrogate-Key`. */
function own(url: string, token: string): Edge {
  return {
    url,
    kind: "own",
    tagsPerRequest: 400,
    bytesPerRequest: 7500,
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
