-- Run by test_neovim.c, in a package that has been profiled, with editors/neovim.lua loaded.
-- It prints the hints that Neovim shows, as "STAGE LINE:COLUMN LABEL | TEXT OF THE LINE".
local function shown()
    local namespace = vim.api.nvim_get_namespaces()["nvim.lsp.inlayhint"]
    vim.cmd("redraw!")
    return namespace and vim.api.nvim_buf_get_extmarks(0, namespace, 0, -1, { details = true }) or {}
end

local function label_of(mark)
    local parts = vim.tbl_map(function(chunk) return chunk[1] end, mark[4].virt_text)
    return vim.trim(table.concat(parts))
end

-- Neovim draws only hints that answer the buffer's present text.
local function report(stage, is_ready)
    assert(vim.wait(60000, function() return is_ready(shown()) end, 20), stage .. ": no hints came")
    for _, mark in ipairs(shown()) do
        local text = vim.api.nvim_buf_get_lines(0, mark[2], mark[2] + 1, true)[1]
        local place = mark[3] == #text and "end" or mark[3]
        io.write(("%s %d:%s %s | %s\n"):format(stage, mark[2] + 1, place, label_of(mark), vim.trim(text)))
    end
end

local function main()
    vim.o.lines = 200
    vim.cmd.edit("sources/leaderboard.move")
    io.write("format ", vim.bo.fileformat, "\n")
    report("opened", function(marks) return #marks > 0 end)
    local count = #shown()

    vim.api.nvim_buf_set_lines(0, 74, 74, true, { "        // später 😀", "" })
    vim.api.nvim_buf_set_lines(0, 1, 1, true, { "    // größer" })
    vim.api.nvim_buf_set_lines(0, 43, 44, true, { "        let game = board.played + 0;" })
    report("edited", function(marks) return #marks == count - 1 end)
end

local ok, problem = pcall(main)
io.stderr:write(ok and "" or problem .. "\n")
vim.cmd(ok and "qall!" or "cquit")
