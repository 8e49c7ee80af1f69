-- Keeps the most pressing interaction on screen. It never takes the cursor unasked, and a question
-- whose window is closed comes back. One that is being put elsewhere shows only while it is visited.
local Form = require('interlude.ui.form')
local Notice = require('interlude.ui.notice')
local state = require('interlude.state')
local views = require('interlude.ui.views')

local M = {}

---@type interlude.Notice?
local notice

--- What the window remembers of an interaction. It is dropped when that ends.
---@type table<integer, { form?: interlude.Form, hidden?: interlude.Interaction }>
local memory = {}

--- Where the user came from.
---@type { window: integer, was_in_terminal: boolean }?
local origin

local is_watching = false
local refresh_is_due = false

local function leave()
  if not (notice and notice:is_focused()) then
    return
  end
  if origin and vim.list_contains(vim.api.nvim_tabpage_list_wins(0), origin.window) then
    vim.api.nvim_set_current_win(origin.window)
    if origin.was_in_terminal then
      vim.cmd.startinsert()
    end
  else
    vim.cmd.wincmd('p')
  end
  origin = nil
end

local function close()
  leave()
  if notice then
    notice:close()
  end
  notice = nil
end

--- A wait that the user has hidden comes back when it has something new to say.
---@param interaction interlude.Interaction
---@return boolean
local function is_hidden(interaction)
  local hidden = vim.tbl_get(memory, interaction.id, 'hidden')
  return hidden ~= nil
    and interaction.state ~= 'asking'
    and hidden.attention == interaction.attention
    and hidden.problem == interaction.problem
end

--- Nothing replaces a question, or what the user is reading: their next key is meant for it.
---@return interlude.Interaction?
local function choose()
  local current = notice and state.interactions[notice.id]
  local is_asking = current and current.state == 'asking' and current.attention > 0
  if notice and current and (is_asking or notice:is_focused()) then
    return current
  end
  for _, interaction in ipairs(state.put_here()) do
    if not is_hidden(interaction) then
      return interaction
    end
  end
end

--- The keys for moving on without an answer.
---@param interaction interlude.Interaction
---@param following? interlude.Interaction
---@return interlude.Key[]
local function travel_keys(interaction, following)
  local function put_aside()
    if interaction.state ~= 'asking' and memory[interaction.id] then
      memory[interaction.id].hidden = interaction
    end
    leave()
  end
  local label = interaction.state == 'asking' and 'back' or 'hide'
  local keys = {
    { lhs = 'q', label = label, action = put_aside },
    { lhs = '<Esc>', label = 'back', action = leave, unlisted = true },
  }
  if following then
    local function go_on()
      M.focus(following.id)
    end
    table.insert(keys, 1, { lhs = '<Tab>', label = 'next', action = go_on })
  end
  return keys
end

---@param interaction interlude.Interaction
local function show(interaction)
  if not (notice and notice.id == interaction.id and notice:is_in_this_tab()) then
    close()
    notice = Notice.open(interaction.id)
  end
  local remembered = memory[interaction.id] or {}
  memory[interaction.id] = remembered

  local page = Notice.new_page()
  local window = { leave = leave, redraw = M.refresh }
  local view
  if interaction.kind == 'form' then
    remembered.form = remembered.form or Form.new(interaction, window)
    view = remembered.form:view(page, interaction, notice:is_focused())
  else
    view = views.draw(page, interaction, window)
  end

  local all = state.most_pressing_first()
  local title, following = 'Interlude', nil
  for position, other in ipairs(#all > 1 and all or {}) do
    if other.id == interaction.id then
      title, following = ('Interlude %d/%d'):format(position, #all), all[position % #all + 1]
    end
  end
  vim.list_extend(view.keys, travel_keys(interaction, following))
  notice:draw(page, view, title)
end

function M.refresh()
  -- The command-line window locks all others. Leaving it brings us here again.
  if vim.fn.getcmdwintype() ~= '' or vim.v.exiting ~= vim.NIL then
    return
  end
  local interaction = choose()
  if interaction then
    show(interaction)
  else
    close()
  end
end

local function refresh_soon()
  if refresh_is_due or not (notice or next(state.interactions)) then
    return
  end
  refresh_is_due = true
  vim.schedule(function()
    refresh_is_due = false
    M.refresh()
    -- Nothing else redraws while the user is on the command line. At an input() it would wipe the
    -- list that they are picking from.
    if vim.fn.getcmdtype():find('[:/?]') then
      vim.cmd.redraw()
    end
  end)
end

--- Moves the cursor into the window, because the user asked.
---@param id? integer Default: the one on screen, or else the most pressing.
---@return boolean found
function M.focus(id)
  local interaction = state.interactions[id] or choose() or state.most_pressing_first()[1]
  if not interaction then
    return false
  end
  if not (notice and notice:is_focused()) then
    local mode = vim.api.nvim_get_mode().mode
    origin = { window = vim.api.nvim_get_current_win(), was_in_terminal = mode == 't' }
  end
  local came_from = origin
  show(interaction)
  origin = came_from
  memory[interaction.id].hidden = nil
  vim.api.nvim_set_current_win(assert(notice).window)
  vim.cmd.stopinsert()
  show(interaction)
  return true
end

--- Starts following the interactions, unless it does already.
function M.watch()
  if is_watching then
    return
  end
  is_watching = true
  local group = vim.api.nvim_create_augroup('interlude.prompt', {})
  vim.api.nvim_create_autocmd('User', {
    group = group,
    pattern = 'InterludeInteraction',
    callback = function(event)
      if not state.interactions[event.data.id] then
        memory[event.data.id] = nil
      end
      refresh_soon()
    end,
  })
  vim.api.nvim_create_autocmd(
    { 'WinEnter', 'WinClosed', 'WinScrolled', 'VimResized', 'CmdwinLeave' },
    { group = group, callback = refresh_soon }
  )
  vim.api.nvim_create_autocmd({ 'CursorMoved', 'CursorMovedI' }, {
    group = group,
    callback = function()
      if notice and notice:is_in_this_tab() and vim.fn.getcmdwintype() == '' then
        notice:place()
      end
    end,
  })
end

return M
