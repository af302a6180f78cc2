-- Works on script.hag through Neovim's own client, and writes what it saw to result.json.
local seen = {}
local script = vim.api.nvim_get_current_buf()

local function await(what, condition)
  assert(vim.wait(60000, condition, 10), "no " .. what)
end

local function underlined(count)
  await(count .. " diagnostics", function() return #vim.diagnostic.get(script) == count end)
  return vim.tbl_map(function(one)
    return vim.fn.getbufline(script, one.lnum + 1)[1]:sub(one.col + 1, one.end_col)
  end, vim.diagnostic.get(script))
end

local function work()
  seen.underlined = underlined(1)
  vim.cmd([[2s/totl/"ok"/]])
  underlined(0)

  ;(vim.lsp.buf.format or vim.lsp.buf.formatting_sync)({ timeout_ms = 60000 }, 60000)
  seen.formatted = vim.fn.getline(2)

  vim.fn.cursor(4, 6)
  vim.lsp.buf.hover()
  await("hover", function() return #vim.api.nvim_list_wins() == 2 end)
  local popup = vim.api.nvim_list_wins()[2]
  seen.hover = table.concat(vim.fn.getbufline(vim.fn.winbufnr(popup), 1, "$"), "\n")
  vim.api.nvim_win_close(popup, true)

  vim.fn.cursor(3, 3)
  local _, reply = next(vim.lsp.buf_request_sync(script, "textDocument/completion",
    vim.lsp.util.make_position_params(0, "utf-16"), 60000))
  seen.completion = vim.tbl_map(function(item) return item.label end, reply.result)

  vim.lsp.buf.definition()
  await("jump", function() return vim.api.nvim_get_current_buf() ~= script end)
  seen.definition = { vim.fn.expand("%:t"), unpack(vim.api.nvim_win_get_cursor(0)) }

  -- The import is changed, and not saved.
  vim.cmd("2s/sign_in/log_in/")
  seen.underlined_after_renaming = underlined(1)
  seen.servers = #(vim.lsp.get_clients or vim.lsp.get_active_clients)()
end

seen.failure = select(2, pcall(work))
vim.fn.writefile({ vim.fn.json_encode(seen) }, "result.json")
