-- The history, in a split. A picker would not hold its hundreds of rows.
local Page = require('interlude.ui.page')
local backend = require('interlude.backend')
local keys = require('interlude.ui.keys')
local window = require('interlude.ui.window')

local M = {}

---@param entry? interlude.HistoryEntry
local function reopen(entry)
  if not (entry and entry.result) then
    require('interlude.ui.message').info("Only this editor's recent results are kept.")
    return
  end
  backend.perform('interlude/result', { id = entry.result }, function(rendering)
    require('interlude.ui.result').show(entry.server .. '/' .. entry.name, rendering)
  end)
end

---@param entries interlude.HistoryEntry[]
function M.show(entries)
  local buffer = window.scratch('history')
  local shown = window.split('history', buffer)
  local page = Page.new(vim.api.nvim_win_get_width(shown))
  for _, entry in ipairs(entries) do
    local time = os.date('%b %d %H:%M  ', math.floor(entry.time / 1000)) --[[@as string]]
    page:add({
      { entry.server .. '/' .. entry.name, entry.result and 'InterludeLink' },
      { '  ' .. entry.detail, 'InterludeMuted' },
    }, { lead = { time, 'InterludeMuted' }, target = entry })
  end
  page:draw(buffer)
  local offered = {
    { lhs = '<CR>', label = 'reopen result', action = reopen },
    { lhs = 'q', label = 'close', action = window.close_current },
  }
  keys.map(buffer, offered, page.targets)
  window.set_bar(shown, 'history', keys.hints(offered, math.huge)[1])
  window.set_options(shown, { cursorline = true, wrap = false })
  vim.api.nvim_set_current_win(shown)
end

return M
