import { Cluster, Redis, type RedisOptions } from "ioredis";
import { parseRedisUrl, type RedisTarget } from "./url.ts";

export type RedisClient = Redis | Cluster;

/** By default ioredis queues commands while Redis is away and replays them later. A cache has to fail fast instead. */
export const REDIS_OPTIONS = {
  enableOfflineQueue: false,
  autoResendUnfulfilledCommands: false,
  maxRetriesPerRequest: 0,
  // The check sends INFO, which some hosted services deny.
  enableReadyCheck: false,
  commandTimeout: 400,
  connectTimeout: 2000,
  // Drops the connection to a frozen server, so that only the first requests pay for the timeout.
  socketTimeout: 500,
  retryStrategy: (attempt: number): number => Math.min(attempt * 50, 250),
  reconnectOnError: (error: Error): boolean => error.message.includes("READONLY"),
} satisfies RedisOptions;

/** Connects in the background to a server, a Sentinel group or a cluster, and keeps reconnecting. */
export function connectRedis(url: string, options: RedisOptions = {}): RedisClient {
  let target: RedisTarget;
  try {
    target = parseRedisUrl(url);
  } catch {
    // The parser's own error would quote the URL, password and all.
    throw new Error("REDIS_URL must be a redis://, rediss://, redis+sentinel:// or redis+cluster:// URL");
  }
  const { nodes, ...server } = { ...REDIS_OPTIONS, ...options, ...target };
  return (nodes ? connectCluster(nodes, server) : new Redis(server)).on("error", () => {});
}

function connectCluster(nodes: NonNullable<RedisTarget["nodes"]>, options: RedisOptions): Cluster {
  const { enableOfflineQueue, retryStrategy, ...redisOptions } = options;
  return new Cluster(nodes, {
    redisOptions,
    enableOfflineQueue,
    enableReadyCheck: false,
    clusterRetryStrategy: REDIS_OPTIONS.retryStrategy,
    // A shard that is away must cost a miss at once, and not a wait for its failover.
    maxRedirections: 3,
    retryDelayOnFailover: 20,
    retryDelayOnClusterDown: 20,
    retryDelayOnTryAgain: 20,
    slotsRefreshTimeout: 500,
    // A certificate names the host, so it must not be replaced by its address.
    dnsLookup: (host, done) => done(null, host),
  });
}

/**
 * Throws if a plain client is connected to a node of a cluster, where it would be refused every batch and most keys.
 * The two keys are in different slots. Any other failure is left to the commands that matter.
 */
export async function refuseClusterNode(redis: RedisClient, namespace: string): Promise<void> {
  if (redis.isCluster) return;
  await redis.eval("return 1", 2, `${namespace}:a`, `${namespace}:b`).catch(({ message }: Error) => {
    if (/^(CROSSSLOT|MOVED|CLUSTERDOWN)/.test(message))
      throw new Error("REDIS_URL names a node of a cluster. Begin it with redis+cluster:// or rediss+cluster://");
  });
}
