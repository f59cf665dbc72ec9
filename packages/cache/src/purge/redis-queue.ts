import { randomUUID } from "node:crypto";
import type { RedisClient } from "../redis/connect.ts";
import type { FollowUp, PurgeQueue, QueuedPurge } from "./queue.ts";

/** The queue of an edge that nobody purges any more expires after this. */
const UNUSED_MS = 86_400_000;

/** An edge's queue is a hash from id to `<due at> <attempts> <the purge as JSON>`, on Redis's clock. */
const SCRIPT = `
  local key, action, leaseMs, time = KEYS[1], ARGV[1], tonumber(ARGV[2]), redis.call('TIME')
  local now, ids, claimed = time[1] * 1000 + math.floor(time[2] / 1000), cjson.decode(ARGV[3]), {}

  if action == 'claim' then
    local fields = redis.call('HGETALL', key)
    for i = 1, #fields, 2 do
      local dueAt, attempts = string.match(fields[i + 1], '^(%d+) (%d+)')
      if tonumber(dueAt) <= now then ids[#ids + 1] = fields[i] elseif attempts ~= '0' then return {} end
    end
  end
  local settled = #ids == 0
  for _, id in ipairs(ids) do
    local rest = string.match(redis.call('HGET', key, id) or '', '^%d+ (.*)')
    if rest and action == 'settle' then
      settled = redis.call('HDEL', key, id) == 1
    elseif rest then
      redis.call('HSET', key, id, (now + leaseMs) .. ' ' .. rest)
      claimed[#claimed + 1] = string.match(rest, '^%d+ (.*)')
    end
  end
  if settled then
    for i = 4, #ARGV, 3 do redis.call('HSET', key, ARGV[i], (now + ARGV[i + 1]) .. ' ' .. ARGV[i + 2]) end
  end
  redis.call('PEXPIRE', key, ${UNUSED_MS})
  return action == 'claim' and claimed or {}
`;

/** The purge queue of an app that has no database. */
export function redisQueue(redis: RedisClient, namespace: string): PurgeQueue {
  async function run(
    edge: string,
    action: "claim" | "extend" | "settle",
    { leaseMs = 0, claimed = [] as readonly QueuedPurge[], followUps = [] as FollowUp[] },
  ): Promise<string[]> {
    const added = followUps.flatMap(({ inMs, ...rest }) => {
      const purge: QueuedPurge = { id: randomUUID(), ...rest };
      return [purge.id, Math.ceil(inMs), `${purge.attempts} ${JSON.stringify(purge)}`];
    });
    const ids = JSON.stringify(claimed.map(({ id }) => id));
    return (await redis.eval(SCRIPT, 1, `${namespace}:purges:${edge}`, action, leaseMs, ids, ...added)) as string[];
  }

  return {
    async add(edges, tags) {
      const followUps = [{ tags: [...tags], attempts: 0, repeat: false, inMs: 0 }];
      await Promise.all(edges.map((edge) => run(edge, "settle", { followUps })));
    },
    claim: async (edge, leaseMs) => (await run(edge, "claim", { leaseMs })).map((text) => JSON.parse(text)),
    extend: async (edge, claimed, leaseMs) => void (await run(edge, "extend", { claimed, leaseMs })),
    settle: async (edge, claimed, followUps) => void (await run(edge, "settle", { claimed, followUps })),
    // An unused queue expires by itself.
    keep: async () => {},
  };
}
