-- Has :quit and :qall refuse, as they do for an unsaved file, while they would drop a call.
local message = require('interlude.ui.message')
local state = require('interlude.state')
local window = require('interlude.ui.window')

local M = {}

--- An agent's call is not among these: it runs in the agent's process, and outlives Neovim.
---@return string?
local function what_would_be_lost()
  local call = state.oldest_first(state.calls)[1] --[[@as interlude.Call?]]
  if call then
    return ('The call to %s has not ended'):format(call.label)
  end
  for _, wait in ipairs(state.waits_here()) do
    if #wait.callers == 0 then
      return wait.title
    end
  end
  local unsent = require('interlude.ui.arguments').unsent()
  return unsent and ('The arguments for %s have not been sent'):format(unsent)
end

--- An autocommand can neither stop a quit nor see its `!`. A modified buffer leaves both to Neovim,
--- with 'confirm' too.
function M.hold_up()
  local loss = #vim.api.nvim_list_uis() > 0
    and vim.fn.getcmdwintype() == ''
    and what_would_be_lost()
  if not loss then
    return
  end
  local origin = vim.api.nvim_get_current_win()
  local buffer = window.scratch(loss)
  vim.bo[buffer].buftype = 'acwrite'
  vim.bo[buffer].modified = true
  -- Neovim goes to the buffer that it complains of, and would take the user's window for it.
  window.float(
    buffer,
    { relative = 'editor', row = 0, col = 0, width = 1, height = 1, border = 'none' }
  )
  vim.schedule(function()
    if vim.v.exiting ~= vim.NIL then
      return
    end
    if vim.api.nvim_get_current_buf() == buffer then
      pcall(vim.api.nvim_set_current_win, origin)
    end
    pcall(vim.api.nvim_buf_delete, buffer, { force = true })
    message.warn(loss .. '. To quit anyway, add !')
  end)
end

return M
