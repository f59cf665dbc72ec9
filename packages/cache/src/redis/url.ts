import { isIP } from "node:net";
import type { RedisOptions } from "ioredis";

const SENTINEL_URL = /^(rediss?)\+sentinel:\/\/(.*@)?([^/@]+)\/([^/?]+)(.*)$/;
const CLUSTER_URL = /^(rediss?)\+cluster:\/\/(.*@)?([^/@]+)\/?$/;

interface Address {
  host: string;
  port: number;
}

/** Options for ioredis. With `nodes`, they are for each node of a cluster. */
export type RedisTarget = RedisOptions & { nodes?: Address[] };

const hostOf = ({ hostname }: URL): string => hostname.replace(/^\[|\]$/g, "");

function addressesOf(hosts: string, defaultPort: number): Address[] {
  const urls = hosts.split(",").map((host) => new URL(`redis://${host}`));
  if (urls.some(({ hostname }) => !hostname)) throw new Error("A host is missing");
  return urls.map((url) => ({ host: hostOf(url), port: Number(url.port || defaultPort) }));
}

function accountOf({ username, password, pathname }: URL): RedisOptions {
  if (!/^\/?\d*$/.test(pathname)) throw new Error("The database must be a number");
  return {
    username: decodeURIComponent(username),
    password: decodeURIComponent(password),
    db: Number(pathname.slice(1)),
  };
}

/**
 * Where REDIS_URL points, as options for ioredis. It throws on anything but these, where `rediss` means TLS:
 *
 *   redis[s]://[user:password@]host[:port][/db]
 *   redis[s]+sentinel://[user:password@]host[:port],host[:port]/master-name[/db][?sentinelPassword=…]
 *   redis[s]+cluster://[user:password@]host[:port],host[:port]
 */
export function parseRedisUrl(text: string): RedisTarget {
  const [, clusterScheme, clusterAccount = "", nodes] = CLUSTER_URL.exec(text) ?? [];
  if (nodes) {
    const { host, port, ...shared } = parseRedisUrl(`${clusterScheme}://${clusterAccount}${nodes.split(",")[0]}`);
    return { ...shared, nodes: addressesOf(nodes, 6379) };
  }
  const [, scheme, account = "", hosts, name, rest] = SENTINEL_URL.exec(text) ?? [];
  const url = new URL(hosts ? `${scheme}://${account}master${rest}` : text);
  if (!/^rediss?:$/.test(url.protocol) || !url.hostname) throw new Error("Not a Redis URL");
  const secure = url.protocol === "rediss:";

  if (!hosts) {
    const host = hostOf(url);
    // Hosted servers that share an address pick their certificate by the name, which Node.js sends only if told to.
    const tls = secure ? { tls: isIP(host) ? {} : { servername: host } } : {};
    return { ...accountOf(url), host, port: Number(url.port || 6379), ...tls };
  }
  return {
    ...accountOf(url),
    name: decodeURIComponent(name as string),
    sentinels: addressesOf(hosts, 26379),
    sentinelUsername: url.searchParams.get("sentinelUsername") ?? undefined,
    sentinelPassword: url.searchParams.get("sentinelPassword") ?? undefined,
    sentinelCommandTimeout: 500,
    // Leave a demoted master as soon as the sentinels announce it, even if it still answers.
    failoverDetector: true,
    ...(secure ? { tls: {}, sentinelTLS: {}, enableTLSForSentinelMode: true } : {}),
  };
}
