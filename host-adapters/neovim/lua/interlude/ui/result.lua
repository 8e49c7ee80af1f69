-- Result buffers. What a server wrote is shown as plain text, or as its exact JSON.
local keys = require('interlude.ui.keys')
local window = require('interlude.ui.window')

local M = {}

-- Of the results that the user has been in. The others may be unread, and all stay.
local MAX_KEPT = 20

---@type integer[]
local kept = {}
local last_number = 0

---@param title string
---@return integer buffer
local function new_buffer(title)
  last_number = last_number + 1
  local buffer = window.scratch(('%d/%s'):format(last_number, title))
  vim.bo[buffer].bufhidden = 'hide'
  vim.bo[buffer].buflisted = true
  kept = vim.tbl_filter(vim.api.nvim_buf_is_loaded, kept)
  local visited = vim.tbl_filter(function(other)
    return vim.b[other].interlude_visited
  end, kept)
  if #visited >= MAX_KEPT then
    pcall(vim.api.nvim_buf_delete, visited[1], { force = true })
  end
  table.insert(kept, buffer)
  vim.api.nvim_create_autocmd('CursorMoved', {
    buffer = buffer,
    once = true,
    callback = function()
      vim.b[buffer].interlude_visited = true
    end,
  })
  return buffer
end

--- The key to the result before this one, which this one may have covered unread.
---@param buffer integer
---@return interlude.Key?
local function earlier_key(buffer)
  local earlier = vim.iter(kept):rfind(function(other)
    return other < buffer and vim.api.nvim_buf_is_loaded(other)
  end)
  local function go_back()
    if vim.api.nvim_buf_is_loaded(earlier) then
      vim.cmd.buffer(earlier)
    end
  end
  return earlier and { lhs = '<BS>', label = 'earlier result', action = go_back }
end

--- Opens a split, and leaves the cursor where it is: a result comes at a time of its own.
---@param title string
---@param text string
---@param exact? string JSON.
---@param is_json? boolean So is `text`.
function M.show_text(title, text, exact, is_json)
  local buffer = new_buffer(title)
  local as_json = false

  local function draw()
    vim.bo[buffer].modifiable = true
    local lines = vim.split(as_json and exact or text, '\r?\n')
    vim.api.nvim_buf_set_lines(buffer, 0, -1, true, lines)
    vim.bo[buffer].modifiable = false
    vim.bo[buffer].filetype = (as_json or is_json) and 'json' or 'interlude-result'

    local offered = { { lhs = 'q', label = 'close', action = window.close_current } }
    local earlier = earlier_key(buffer)
    if earlier then
      table.insert(offered, 1, earlier)
    end
    if exact and exact ~= text then
      local function toggle()
        as_json = not as_json
        draw()
      end
      table.insert(offered, 1, { lhs = 'J', label = as_json and 'text' or 'JSON', action = toggle })
    end
    keys.map(buffer, offered)
    for _, shown in ipairs(vim.fn.win_findbuf(buffer)) do
      window.set_bar(shown, title, keys.hints(offered, math.huge)[1])
      window.set_options(shown, { wrap = true, linebreak = true, conceallevel = 0, spell = false })
    end
  end

  window.when_unlocked(function()
    -- With no room for a split, the buffer is still in the list.
    if not pcall(window.split, 'result', buffer) then
      require('interlude.ui.message').warn(('No room for a window. See :buffer %d'):format(buffer))
    end
    draw()
  end)
end

---@param title string
---@param rendering interlude.Rendering
function M.show(title, rendering)
  local texts = { rendering.problem }
  for _, part in ipairs(rendering.parts) do
    table.insert(texts, part.text)
  end
  local is_json = #texts == 1 and not rendering.problem and rendering.parts[1].format == 'json'
  title = rendering.problem and title .. ' failed' or title
  M.show_text(title, table.concat(texts, '\n\n'), rendering.json, is_json)
end

return M
