-- Calls a user who is looking elsewhere to a question, and notices when they are back from a page.
local backend = require('interlude.backend')
local config = require('interlude.config')
local state = require('interlude.state')
local terminal = require('interlude.terminal')

local M = {}

local AWAY_MS = 3000

local namespace = vim.api.nvim_create_namespace('interlude.attention')

--- By default tmux reports no focus. There, the first key after a pause shows that the user is back.
local function watch_for_return()
  local last_key = vim.uv.now()
  vim.on_key(function(_, typed)
    if #state.waits_here() == 0 then
      vim.on_key(nil, namespace)
    elseif typed ~= '' then
      if vim.uv.now() - last_key >= AWAY_MS then
        backend.report_focus()
      end
      last_key = vim.uv.now()
    end
  end, namespace)
end

---@param interaction interlude.Interaction
---@param before? interlude.Interaction
function M.follow(interaction, before)
  if interaction.attention <= (before and before.attention or 0) then
    return
  end
  if interaction.state == 'asking' and config.get().bell then
    terminal.notify(interaction.headline)
  elseif interaction.state == 'waiting' and vim.env.TMUX then
    watch_for_return()
  end
end

return M
