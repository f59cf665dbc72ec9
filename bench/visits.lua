-- A wrk script. Its arguments are a file of visits, and "zipf" or "uniform".
-- A visit is a line of tab-separated requests, each a path, or a path, a space and an ETag. {n} becomes a new number.
-- A path with _rsc is asked for as the Next.js router would.
local visits, weights, current, position, counter = {}, {}, {}, 0, os.time() % 1000 * 1e6

function init(args)
  math.randomseed(2027)
  for line in io.lines(args[1]) do
    local requests = {}
    for path, etag in line:gmatch("([^\t ]+) ?([^\t]*)") do
      local headers = { ["Accept-Encoding"] = "gzip", ["If-None-Match"] = etag ~= "" and etag or nil }
      headers.RSC = path:find("_rsc", 1, true) and "1" or nil
      requests[#requests + 1] = wrk.format("GET", path, headers)
    end
    visits[#visits + 1] = requests
    weights[#visits] = (weights[#visits - 1] or 0) + (args[2] == "zipf" and 1 / #visits or 1)
  end
end

local function draw()
  local target, low, high = math.random() * weights[#weights], 1, #weights
  while low < high do
    local middle = math.floor((low + high) / 2)
    if weights[middle] < target then low = middle + 1 else high = middle end
  end
  return visits[low]
end

function request()
  if position == #current then current, position = draw(), 0 end
  position, counter = position + 1, counter + 1
  local text = current[position]
  return text:find("{n}", 1, true) and (text:gsub("{n}", string.format("%d", counter))) or text
end

function done(summary, latency)
  local errors = summary.errors
  io.write(string.format('{"perSecond":%f,"p99Ms":%f,"refused":%d,"broken":%d}\n',
    summary.requests / summary.duration * 1e6, latency:percentile(99) / 1000,
    errors.status, errors.connect + errors.read + errors.write + errors.timeout))
end
