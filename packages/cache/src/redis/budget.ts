import type { RedisClient } from "./connect.ts";

/** What Redis spends on a value beyond its text, its lines in the ledger included. */
const OVERHEAD_BYTES = 450;
/** A value that has been read outlasts all that were stored, and never read, in the following hour. */
const READ_BONUS_MS = 3_600_000;
/** A process reports the reading of one value this often. */
export const REPORT_EVERY_MS = READ_BONUS_MS / 6;
const FLUSH_MS = 50;

/**
 * The ledger is a sorted set of keys, in the order of their eviction, and a hash of their sizes, whose field '' is the
 * total. This takes triples of a key, its rank and its size, where a size of 0 only ranks the key anew. It returns the
 * keys that have to go.
 */
const ACCOUNT = `
  local order, sizes, budget, victims = KEYS[1], KEYS[2], tonumber(ARGV[1]), {}
  if redis.call('EXISTS', order, sizes) < 2 then redis.call('UNLINK', order, sizes) end
  local total = tonumber(redis.call('HGET', sizes, '') or 0)
  for i = 2, #ARGV, 3 do
    local key, rank, size = ARGV[i], ARGV[i + 1], tonumber(ARGV[i + 2])
    if size > 0 then
      total = total + size - tonumber(redis.call('HGET', sizes, key) or 0)
      redis.call('HSET', sizes, key, size)
      redis.call('ZADD', order, 'GT', rank, key)
    else
      redis.call('ZADD', order, 'XX', 'GT', rank, key)
    end
  end
  while total > budget and #victims < 5000 do
    local key = redis.call('ZPOPMIN', order)[1]
    if not key then break end
    total, victims[#victims + 1] = total - tonumber(redis.call('HGET', sizes, key) or 0), key
    redis.call('HDEL', sizes, key)
  end
  redis.call('HSET', sizes, '', total)
  return victims
`;

type WithScript = RedisClient & {
  cacheAccount(...values: (string | number | (string | number)[])[]): Promise<string[]>;
};

/** Keeps a namespace's values within a size, on a Redis that evicts nothing. Those that nobody has read go first. */
export class Budget {
  #lines: (string | number)[] = [];
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly redis: RedisClient,
    private readonly namespace: string,
    private readonly bytes: number,
  ) {
    redis.defineCommand("cacheAccount", { lua: ACCOUNT, numberOfKeys: 2 });
  }

  /** Call `flush` afterwards. */
  stored(key: string, bytes: number, now: number): void {
    this.#lines.push(key, now, bytes + 3 * key.length + OVERHEAD_BYTES);
  }

  read(key: string, now: number, expiresAt: number): void {
    this.#lines.push(key, Math.min(now + READ_BONUS_MS, expiresAt), 0);
    this.#timer ??= setTimeout(() => this.flush(), FLUSH_MS).unref();
  }

  /** What a failure leaves out of the ledger still expires. */
  async flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const lines = this.#lines.splice(0);
    if (lines.length === 0) return;
    const ledger = ["order", "sizes"].map((name) => `${this.namespace}:{budget}:${name}`);
    const victims = await (this.redis as WithScript).cacheAccount(...ledger, this.bytes, lines).catch(() => []);
    await Promise.allSettled(victims.map((key) => this.redis.unlink(key)));
  }
}
