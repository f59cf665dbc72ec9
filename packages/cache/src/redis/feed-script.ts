import { EVERYTHING, PATH_TAG_PREFIX } from "../config.ts";
import { TRUST_MS } from "../trust.ts";

/** The feed keeps this much for processes that start late or fall behind. Values from before it are misses to them. */
export const KEPT_BYTES = 8_000_000;
/** What Redis spends on an invalidation beyond its text. */
export const BYTES_AN_ENTRY = 200;
const REPLY_BYTES = 500_000;

/**
 * The feed of invalidations is one hash, so that eviction takes all of it or none:
 *
 *   id              a random name, new whenever the feed may have lost something
 *   first, head     the positions of the oldest and the newest invalidation kept
 *   lastPath        the position of the latest invalidation of a path that is no longer kept
 *   <position>      <name of the change> <its tags as JSON>
 *   #<name>         the change's position, so that a change which several relays send is appended once
 *   members         for each process that may be trusting its cache: the position that it has applied, and until when
 *
 * One call appends the caller's changes, renews its membership, and returns the invalidations that it has not seen.
 *
 * The feed's id is part of the script's text, and members call the script by its hash. Redis neither saves nor
 * replicates its scripts, so a server that was restarted from a snapshot, or promoted, answers NOSCRIPT.
 */
export const syncScript = (id: string): string => `
  local id, key = '${id}', KEYS[1]
  local member, position, lastName, replaces, channel = ARGV[1], tonumber(ARGV[2]), ARGV[3], ARGV[4], ARGV[5]

  -- A full Redis lets a script write if its first write is one that frees memory.
  redis.call('HDEL', key, '')
  local current = redis.call('HGET', key, 'id')
  if replaces ~= '' and (not current or current == replaces) then
    redis.call('UNLINK', key)
    redis.call('HSET', key, 'id', id, 'first', 1, 'head', 0, 'bytes', 0, 'members', '{}')
  elseif current ~= id then
    return { 'other' }
  end
  local state = redis.call('HMGET', key, 'first', 'head', 'bytes', 'members')
  local first, head, bytes, members = tonumber(state[1]), tonumber(state[2]), tonumber(state[3]), cjson.decode(state[4])

  -- A service that does keep scripts is caught here: the caller has seen something that this server has not.
  if lastName ~= '' and position >= first and tonumber(redis.call('HGET', key, '#' .. lastName)) ~= position then
    return { 'lost' }
  end

  local headBefore = head
  for i = 6, #ARGV do
    if redis.call('HSETNX', key, '#' .. string.match(ARGV[i], '^%S+'), head + 1) == 1 then
      head, bytes = head + 1, bytes + #ARGV[i] + ${BYTES_AN_ENTRY}
      redis.call('HSET', key, head, ARGV[i])
    end
  end
  while bytes > ${KEPT_BYTES} and first < head do
    local oldest = redis.call('HGET', key, first)
    redis.call('HDEL', key, first, '#' .. string.match(oldest, '^%S+'))
    if string.find(oldest, '${PATH_TAG_PREFIX}', 1, true) or string.find(oldest, '"${EVERYTHING}"', 1, true) then
      redis.call('HSET', key, 'lastPath', first)
    end
    first, bytes = first + 1, bytes - #oldest - ${BYTES_AN_ENTRY}
  end

  local from, unseen, size = math.max(position + 1, first), {}, 0
  while from + #unseen <= head and size < ${REPLY_BYTES} do
    unseen[#unseen + 1] = redis.call('HGET', key, from + #unseen)
    size = size + #unseen[#unseen]
  end

  local time = redis.call('TIME')
  local now, slowest = time[1] * 1000 + math.floor(time[2] / 1000), head
  for other, seen in pairs(members) do
    if seen[2] < now then members[other] = nil
    elseif other ~= member then slowest = math.min(slowest, seen[1]) end
  end
  -- Only a reply that reaches the head can renew the caller's trust.
  if from + #unseen > head then members[member] = { position, now + ${TRUST_MS} + 2 } end
  redis.call('HSET', key, 'first', first, 'head', head, 'bytes', bytes, 'members', cjson.encode(members))
  if head > headBefore then redis.pcall('PUBLISH', channel, member) end
  local lastPath = from > position + 1 and tonumber(redis.call('HGET', key, 'lastPath')) or 0
  return { 'ok', from, head, slowest, unseen, lastPath }
`;

export const GOODBYE = "goodbye ";

/** Takes a member off the list, so that no writer waits for it, and tells the others. */
export const LEAVE = `
  redis.pcall('PUBLISH', ARGV[2], '${GOODBYE}' .. ARGV[1])
  local members = redis.call('HGET', KEYS[1], 'members')
  if not members then return end
  members = cjson.decode(members)
  members[ARGV[1]] = nil
  redis.call('HSET', KEYS[1], 'members', cjson.encode(members))
`;
