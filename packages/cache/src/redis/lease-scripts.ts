/**
 * Each value has a hash of its own, whose fields begin alike:
 *
 *   value    <epoch> <position> <expires at> <the rest of the entry>
 *   checked  <epoch> <position> <expires at> <a later position, at which that very value was found to be current>
 *   lease    <epoch> <position> <expires at> <token>
 *
 * The position is how far the loader had followed the feed of invalidations before it began. A reader says which
 * position it needs, and a value or a lease from before that counts as missing. So a reader that arrives after an
 * invalidation takes the lease away from a slow loader, whose fill is then refused.
 */
const SHARED = `
  local epoch, now = ARGV[1], tonumber(ARGV[2])

  -- When the field expires, or 0 if it is missing, from another epoch, or from before the position.
  local function expiry(field, needed)
    local itsEpoch, position, expiresAt = string.match(field or '', '^(%w+) (%d+) (%d+) ')
    return itsEpoch == epoch and tonumber(position) >= needed and tonumber(expiresAt) or 0
  end

  -- A full Redis refuses writes. That must not fail the hits in the same batch.
  local function put(key, name, field)
    if type(redis.pcall('HSET', key, name, field)) ~= 'number' then return false end
    local lifetime = math.max(expiry(field, 0) - now, 1)
    if redis.call('PTTL', key) < lifetime then redis.call('PEXPIRE', key, lifetime) end
    return true
  end
`;

/**
 * For each key: its value, else its lease (the offered one, if it had none), else nil. A value that has been checked
 * comes as a pair, with that position.
 */
export const CLAIM = `${SHARED}
  local offer, found = ARGV[3], {}
  for i, key in ipairs(KEYS) do
    local needed, goodAt = tonumber(ARGV[2 * i + 2]), tonumber(ARGV[2 * i + 3])
    local field, checked = unpack(redis.call('HMGET', key, 'value', 'checked'))
    local stamp, checkedAt = string.match(field and checked or '', '^(.* )(%d+)$')
    local isChecked = stamp and string.sub(field, 1, #stamp) == stamp and tonumber(checkedAt) >= needed
    if expiry(field, isChecked and 0 or needed) <= goodAt then
      field = redis.call('HGET', key, 'lease')
      if expiry(field, needed) <= now then field = offer ~= '' and put(key, 'lease', offer) and offer end
    elseif isChecked then
      field = { field, tonumber(checkedAt) }
    end
    found[i] = field
  end
  return found
`;

/** For each key whose lease is still the caller's: stores the value, if there is one, and gives the lease up. */
export const FILL = `${SHARED}
  for i, key in ipairs(KEYS) do
    local lease, value = ARGV[2 * i + 1], ARGV[2 * i + 2]
    if redis.call('HGET', key, 'lease') == lease then
      if value ~= '' then put(key, 'value', value) end
      redis.call('HDEL', key, 'lease')
    end
  end
  return {}
`;

export const RENEW = `
  for i, key in ipairs(KEYS) do
    if redis.call('HEXISTS', key, 'value') == 1 then redis.pcall('HSET', key, 'checked', ARGV[i + 2]) end
  end
  return {}
`;
