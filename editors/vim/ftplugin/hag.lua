-- Connects a buffer to `hag lsp`. Only Neovim reads this file.
local command = vim.g.hag_command or "hag"
if command == "" or vim.fn.executable(command) == 0 or vim.bo.buftype ~= "" then
  return
end

-- One server serves every folder.
local config = { name = "hag", cmd = { command, "lsp" } }
if vim.lsp.start then
  vim.lsp.start(config, { reuse_client = function(client) return client.name == "hag" end })
  return
end

-- Before Neovim 0.8.
if not (vim.g.hag_client and vim.lsp.get_client_by_id(vim.g.hag_client)) then
  vim.g.hag_client = vim.lsp.start_client(config)
end
vim.lsp.buf_attach_client(0, vim.g.hag_client)
vim.bo.omnifunc = "v:lua.vim.lsp.omnifunc"
vim.bo.tagfunc = "v:lua.vim.lsp.tagfunc"
