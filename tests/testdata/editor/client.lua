-- Drives the server from Neovim, in a buffer that holds main.flang, and prints what the editor sees.
local function session()
  local buffer = vim.api.nvim_get_current_buf()
  local id = vim.lsp.start_client({ name = "flang", cmd = { vim.env.FLANG_BINARY, "lsp", "--stdio" } })
  vim.lsp.buf_attach_client(buffer, id)
  local client = vim.lsp.get_client_by_id(id)
  local function await(what, condition) assert(vim.wait(60000, condition, 10), "no " .. what) end
  local function say(text) io.stdout:write(text, "\n") end
  local function ask(method)
    return client.request_sync(method, vim.lsp.util.make_position_params(0, "utf-16"), 60000, buffer).result
  end
  await("start", function() return client.initialized end)

  vim.fn.search("First")
  say(ask("textDocument/hover").contents.value)
  local place = ask("textDocument/definition")[1]
  say(vim.fn.fnamemodify(vim.uri_to_fname(place.uri), ":t") .. ":" .. place.range.start.line + 1)

  local line = vim.api.nvim_get_current_line()
  local column = line:find("box]") - 1
  vim.api.nvim_buf_set_text(buffer, 7, column + 1, 7, column + 2, { "a" })
  await("diagnostic", function() return #vim.diagnostic.get(buffer) > 0 end)
  local found = vim.diagnostic.get(buffer)[1]
  say("underlined: " .. vim.api.nvim_get_current_line():sub(found.col + 1, found.end_col))
  vim.api.nvim_set_current_line(line)
  await("recovery", function() return #vim.diagnostic.get(buffer) == 0 end)

  client.stop()
  await("exit", function() return client.is_stopped() end)
end

local ok, failure = pcall(session)
if not ok then io.stderr:write(tostring(failure), "\n") end
vim.cmd(ok and "qall!" or "cquit!")
