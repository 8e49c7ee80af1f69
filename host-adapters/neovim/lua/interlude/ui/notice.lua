-- The floating window that shows one interaction. It keeps clear of the user's cursor, and has
-- keys only for a user who has come to it.
local Page = require('interlude.ui.page')
local keys = require('interlude.ui.keys')
local window = require('interlude.ui.window')

---@class interlude.Notice
---@field id integer The interaction's.
---@field window integer
---@field private buffer integer
---@field private rows integer
---@field private must_see? integer
---@field private seen boolean All that a yes would consent to has been on screen.
---@field private at_bottom boolean
local Notice = {}
Notice.__index = Notice

local BORDER = 2

---@param id integer
---@return interlude.Notice
function Notice.open(id)
  local buffer = window.scratch()
  vim.bo[buffer].filetype = 'interlude-prompt'
  -- The one way to a link is to say yes to it, and a server's words lead nowhere.
  vim.keymap.set({ 'n', 'x' }, 'gx', '<Nop>', { buffer = buffer })
  vim.keymap.set({ 'n', 'x' }, 'gf', '<Nop>', { buffer = buffer })
  local placement = { relative = 'editor', row = 0, col = 0, width = 1, height = 1 }
  return setmetatable({
    id = id,
    buffer = buffer,
    window = window.float(buffer, placement),
    rows = 1,
    seen = false,
    at_bottom = false,
  }, Notice)
end

---@return boolean
function Notice:is_in_this_tab()
  return vim.list_contains(vim.api.nvim_tabpage_list_wins(0), self.window)
end

---@return boolean
function Notice:is_focused()
  return vim.api.nvim_get_current_win() == self.window
end

function Notice:close()
  pcall(vim.api.nvim_win_close, self.window, true)
end

--- Until the user comes to it, it takes half the screen at most: the half without their cursor.
function Notice:place()
  local top, bottom = window.float_rows()
  local width = window.float_width()
  local room = self:is_focused() and bottom - top or math.floor((bottom - top) / 2)
  local height = math.max(1, math.min(self.rows, room - BORDER))
  if vim.api.nvim_win_get_config(0).relative == '' then
    local cursor_row = vim.fn.win_screenpos(0)[1] + vim.fn.winline()
    local is_beside = vim.fn.win_screenpos(0)[2] + vim.fn.winwidth(0) <= vim.o.columns - width
    -- It moves only when it is in the way.
    if not is_beside and cursor_row - 1 <= top + height + BORDER then
      self.at_bottom = true
    elseif is_beside or cursor_row > bottom - height - BORDER then
      self.at_bottom = false
    end
  end
  vim.api.nvim_win_set_config(self.window, {
    relative = 'editor',
    row = self.at_bottom and bottom - height - BORDER or top,
    col = vim.o.columns - width - BORDER,
    width = width,
    height = height,
  })
end

---@private
---@return integer
function Notice:last_visible_row()
  return vim.fn.line('w0', self.window) + vim.api.nvim_win_get_height(self.window) - 1
end

--- While a link, entry or message runs past the window, a key that would say yes turns the page instead.
---@private
---@param offered interlude.Key[]
---@return interlude.Key[]
function Notice:guard(offered)
  if self.seen or not self.must_see then
    return offered
  end
  local function turn_page()
    vim.cmd.normal({ args = { vim.keycode('<C-f>') }, bang = true })
  end
  local guarded = { { lhs = '<Space>', label = 'read the rest', action = turn_page } }
  for _, key in ipairs(offered) do
    local turns = { lhs = key.lhs, label = 'read the rest', action = turn_page, unlisted = true }
    table.insert(guarded, key.is_yes and turns or key)
  end
  return guarded
end

--- The user's own key for `<Plug>(interlude)`, or else the command.
---@return string
local function way_in()
  for _, mapping in ipairs(vim.api.nvim_get_keymap('n')) do
    if mapping.rhs == '<Plug>(interlude)' then
      return vim.fn.keytrans(mapping.lhsraw)
    end
  end
  return ':Interlude'
end

---@param page interlude.Page
---@param view interlude.View
---@param title string
function Notice:draw(page, view, title)
  local focused = self:is_focused()
  self.must_see = view.must_see
  -- The keys that the border has no room for are listed just above it.
  for _, row in ipairs(focused and vim.list_slice(keys.hints(view.keys, page.width), 2) or {}) do
    page:add(row)
  end
  self.rows = #page.rows
  page:draw(self.buffer)
  self:place()
  if vim.api.nvim_win_get_height(self.window) >= self.rows then
    -- A window that has grown stays scrolled.
    vim.api.nvim_win_call(self.window, function()
      vim.fn.winrestview({ topline = 1 })
    end)
  end
  self.seen = self.seen or self:last_visible_row() >= (self.must_see or math.huge)
  -- The cursor must not carry the window past what is still to be read.
  if view.cursor and self.seen then
    vim.api.nvim_win_set_cursor(self.window, { view.cursor, 0 })
  end

  local offered = self:guard(view.keys)
  keys.map(self.buffer, offered, page.targets)
  local footer = focused and keys.hints(offered, page.width)[1]
    or { { way_in(), 'InterludeKey' }, { ' to ' .. view.invitation, 'InterludeMuted' } }
  local heading = { { title, 'InterludeTitle' } }
  local below = self.rows - self:last_visible_row()
  if below > 0 then
    table.insert(heading, { (' ↓ %d more'):format(below), 'InterludeWarning' })
  end
  vim.api.nvim_win_set_config(self.window, {
    title = window.on_border(heading),
    footer = window.on_border(footer),
  })
  window.set_options(self.window, { cursorline = focused and next(page.targets) ~= nil })
end

---@return interlude.Page
function Notice.new_page()
  return Page.new(window.float_width())
end

return Notice
