-- The algorithms of sources/workloads.move. Lua has no integers wide enough for `exchange`.
-- Usage: lua5.4 workloads.lua NAME N. Prints the result and the processor seconds.
local workloads = {}

function workloads.arithmetic(n)
    local sum = 1
    for i = 0, n - 1 do
        sum = (sum * 31 + i) % 1000003
        if sum & 1 == 0 then sum = sum + (i >> 2) end
    end
    return sum
end

local function larger(a, b) if a > b then return a else return b end end
local function mix(a, b) return (larger(a, b) + a) & 0xffff end

function workloads.calls(n)
    local sum = 0
    for i = 0, n - 1 do sum = mix(sum, i) end
    return sum
end

local function wrap(value) return { value = value } end
local function read(cell) return cell.value end
local function write(cell, value) cell.value = value end

function workloads.generics(n)
    local total = wrap(0)
    for i = 0, n - 1 do write(total, (read(total) + read(wrap(i))) & 0xffff) end
    return read(total)
end

function workloads.structs(n)
    local sum, points = 0, {}
    for round = 0, n // 100 - 1 do
        for i = 0, 99 do points[#points + 1] = { x = i, y = round } end
        for i = 1, 100 do
            local point = points[i]
            point.x = point.x + point.y
        end
        for i = #points, 1, -1 do
            local point = points[i]
            points[i] = nil
            sum = sum + point.x + point.y
        end
    end
    return sum
end

local function sift(v, root, last)
    while 2 * root <= last do
        local child = 2 * root
        if child < last and v[child] < v[child + 1] then child = child + 1 end
        if v[root] >= v[child] then return end
        v[root], v[child] = v[child], v[root]
        root = child
    end
end

function workloads.sort(n)
    local seed, v = 1, {}
    for i = 1, n do
        seed = seed * 48271 % 2147483647
        v[i] = seed
    end
    for i = n // 2, 1, -1 do sift(v, i, n) end
    for i = n, 2, -1 do
        v[1], v[i] = v[i], v[1]
        sift(v, 1, i - 1)
    end
    return v[n // 2 + 1]
end

local start = os.clock()
local result = workloads[arg[1]](math.tointeger(arg[2]))
print(result, os.clock() - start)
