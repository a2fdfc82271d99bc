-- wrk's side of load.py. Arguments: the file of requests, the status that each answer must have,
-- a text and how often each answer must hold it, and a number that no other run uses.
local UNIQUE = "@@@@@@@@@@@@@@@@"
local requests, sent, threads = {}, 0, {}
local status_wanted, marker, marker_count, run
unexpected, example = 0, ""

function setup(thread)
    table.insert(threads, thread)
end

function init(args)
    for text in assert(io.open(args[1], "rb")):read("*a"):gmatch("%Z+") do
        local at = text:find(UNIQUE, 1, true)
        table.insert(requests, at and { text:sub(1, at - 1), text:sub(at + #UNIQUE) } or { text })
    end
    status_wanted, marker, marker_count = tonumber(args[2]), args[3], tonumber(args[4])
    run = tonumber(args[5])
end

function request()
    sent = sent + 1
    local parts = requests[sent % #requests + 1]
    if not parts[2] then
        return parts[1]
    end
    return parts[1] .. string.format("%06d%010d", run, sent) .. parts[2]
end

local function has_markers(body)
    local at = 0
    for _ = 1, marker_count do
        at = body:find(marker, at + 1, true)
        if not at then
            return false
        end
    end
    return true
end

function response(status, _, body)
    if status ~= status_wanted or not has_markers(body) then
        unexpected = unexpected + 1
        example = status .. " " .. body:sub(1, 300):gsub("%s", " ")
    end
end

function done(summary, latency)
    local errors = summary.errors
    local lost = errors.connect + errors.read + errors.write + errors.timeout
    print(string.format("result %d %d %d %d %d %s", summary.requests, summary.duration,
        latency:percentile(99), lost, threads[1]:get("unexpected"), threads[1]:get("example")))
end
