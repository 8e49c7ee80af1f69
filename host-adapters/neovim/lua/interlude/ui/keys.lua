-- A window's keys: mapping them, and the hints that name them.
local Page = require('interlude.ui.page')

local M = {}

---@class interlude.Key
---@field lhs string
---@field label string
---@field action fun(target: any) Given what is under the cursor.
---@field is_yes? boolean It gives consent, so all that it consents to must have been on screen.
---@field unlisted? boolean

--- Replaces the keys that an earlier call mapped in this buffer.
---@param buffer integer
---@param keys interlude.Key[]
---@param targets? table<integer, any> By row.
function M.map(buffer, keys, targets)
  for _, lhs in ipairs(vim.b[buffer].interlude_keys or {}) do
    pcall(vim.keymap.del, 'n', lhs, { buffer = buffer })
  end
  local mapped = {}
  for _, key in ipairs(keys) do
    table.insert(mapped, key.lhs)
    vim.keymap.set('n', key.lhs, function()
      key.action(targets and targets[vim.fn.line('.')])
    end, { buffer = buffer, nowait = true, desc = 'Interlude: ' .. key.label })
  end
  vim.b[buffer].interlude_keys = mapped
end

--- The hints, on as many rows as they take. No hint is split.
---@param keys interlude.Key[]
---@param width integer
---@return interlude.Chunk[][]
function M.hints(keys, width)
  local rows = {}
  for _, key in ipairs(keys) do
    if not key.unlisted then
      local name =
        key.lhs:gsub('^<CR>$', 'Enter'):gsub('^<BS>$', 'Backspace'):gsub('^<(%a+)>$', '%1')
      local hint = { { name, 'InterludeKey' }, { ' ' .. key.label, 'InterludeMuted' } }
      local row = rows[#rows]
      if row and Page.width_of(row) + 2 + Page.width_of(hint) <= width then
        vim.list_extend(row, { { '  ', 'InterludeMuted' }, hint[1], hint[2] })
      else
        table.insert(rows, hint)
      end
    end
  end
  return rows
end

return M
