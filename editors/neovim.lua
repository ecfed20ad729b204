-- Gas beside Move source, for Neovim 0.12 or later. Copy this into your init.lua.
vim.filetype.add({ extension = { move = "move" } })
vim.lsp.config("movegas", {
    cmd = { "movegas", "lsp" },
    filetypes = { "move" },
    root_markers = { "Move.toml" },
    on_attach = function(_, buffer)
        vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
        vim.lsp.codelens.enable(true, { bufnr = buffer })
    end,
})
vim.lsp.enable("movegas")
