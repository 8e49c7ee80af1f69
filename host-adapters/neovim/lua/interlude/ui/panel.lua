-- The panel: interactions, running calls and servers, kept up to date.
local Page = require('interlude.ui.page')
local answers = require('interlude.answers')
local backend = require('interlude.backend')
local items = require('interlude.commands.items')
local keys = require('interlude.ui.keys')
local servers = require('interlude.commands.servers')
local state = require('interlude.state')
local window = require('interlude.ui.window')

local M = {}

---@class interlude.Panel.Target
---@field id string The same from one drawing to the next.
---@field interaction? interlude.Interaction
---@field call? interlude.Call
---@field server? interlude.Server
---@field kind? interlude.ItemKind
---@field item? interlude.Item

local KINDS = { 'tools', 'resources', 'prompts' }
local MAX_CALLS_LISTED = 20

local marks = {
  running = { '● ', 'InterludeOk' },
  starting = { '◌ ', 'InterludeProgress' },
  failed = { '✗ ', 'InterludeError' },
  untrusted = { '? ', 'InterludeWarning' },
  stopped = { '○ ', 'InterludeMuted' },
  disabled = { '- ', 'InterludeMuted' },
}
local sign_in_words = { signedOut = 'signed out', signingIn = 'signing in', signedIn = 'signed in' }

---@type integer?
local buffer

--- By row, as last drawn.
---@type table<integer, interlude.Panel.Target>
local targets = {}

--- The catalogs of the servers that are unfolded. A string says why there is no list.
---@type table<string, table<interlude.ItemKind, interlude.Item[]|string>>
local unfolded = {}

---@param page interlude.Page
---@param title string
local function add_section(page, title)
  page:gap()
  page:add({ { title, 'InterludeTitle' } })
end

---@param page interlude.Page
local function add_activity(page)
  if next(state.interactions) then
    add_section(page, 'Waiting for you')
  end
  for _, interaction in ipairs(state.most_pressing_first()) do
    local lead = interaction.state == 'asking' and { 'asking   ', 'InterludeWarning' }
      or { 'waiting  ', 'InterludeProgress' }
    local target = { id = 'interaction ' .. interaction.id, interaction = interaction }
    page:add({ { interaction.headline } }, { lead = lead, target = target })
    for _, caller in ipairs(interaction.callers) do
      local style = { lead = { (' '):rep(#lead[1]) }, target = target }
      page:add({ { 'for ' .. caller, 'InterludeMuted' } }, style)
    end
  end
  if next(state.calls) then
    add_section(page, 'Calls')
  end
  local calls = state.oldest_first(state.calls)
  for _, call in ipairs(vim.list_slice(calls, 1, MAX_CALLS_LISTED)) do
    local chunks = { { call.label }, { '  ' .. (call.progress or ''), 'InterludeMuted' } }
    page:add(chunks, { lead = marks.starting, target = { id = 'call ' .. call.id, call = call } })
  end
  if #calls > MAX_CALLS_LISTED then
    page:add({ { ('and %d more'):format(#calls - MAX_CALLS_LISTED), 'InterludeMuted' } })
  end
end

---@param page interlude.Page
---@param server interlude.Server
local function add_catalog(page, server)
  local said = {}
  for _, kind in ipairs(KINDS) do
    local listed = unfolded[server.name][kind]
    local style =
      { lead = { '    ' }, target = { id = kind .. ' ' .. server.name, server = server } }
    if type(listed) == 'string' then
      if not said[listed] and listed ~= server.error then
        page:add({ { listed, 'InterludeMuted' } }, style)
      end
      said[listed] = true
    elseif #listed > 0 then
      page:add({ { kind, 'InterludeMuted' } }, style)
      for _, item in ipairs(listed) do
        local room = page.width - vim.api.nvim_strwidth(item.label) - 8
        local summary = Page.shorten(item.description, room)
        page:add({ { item.label, 'InterludeLink' }, { '  ' .. summary, 'InterludeMuted' } }, {
          lead = { '      ' },
          target = {
            id = style.target.id .. ' ' .. item.name,
            server = server,
            kind = kind,
            item = item,
          },
        })
      end
    end
  end
end

---@param page interlude.Page
---@param server interlude.Server
local function add_server(page, server)
  local facts = { server.summary }
  for _, fact in ipairs({ server.revision or false, sign_in_words[server.signIn] or false }) do
    facts[#facts + 1] = fact or nil
  end
  local mark = marks[server.state] or marks.stopped
  local target = { id = 'server ' .. server.name, server = server }
  page:add({
    { server.label },
    { '  ' .. server.state, mark[2] },
    { '  ' .. table.concat(facts, ' · '), 'InterludeMuted' },
  }, { lead = mark, target = target })
  if server.error then
    page:add({ { server.error, 'InterludeError' } }, { lead = { '    ' }, target = target })
  end
  if unfolded[server.name] then
    add_catalog(page, server)
  end
end

---@param page interlude.Page
local function add_servers(page)
  add_section(page, 'Servers')
  if not state.servers then
    page:add({ { 'The backend is not running. Run :checkhealth interlude' } })
    return
  end
  for _, problem in ipairs(state.servers.problems) do
    page:add({ { problem, 'InterludeError' } }, { lead = { '! ', 'InterludeError' } })
  end
  for _, server in ipairs(state.servers.servers) do
    add_server(page, server)
  end
  if #state.servers.servers == 0 then
    page:add({
      { 'None yet. Try ' },
      { ':Interlude demo', 'InterludeKey' },
      { ', ' },
      { ':Interlude add', 'InterludeKey' },
      { ' or ' },
      { ':Interlude import', 'InterludeKey' },
    })
  end
end

---@param name string
local function load_catalog(name)
  local catalog = unfolded[name]
  for _, kind in ipairs(KINDS) do
    catalog[kind] = catalog[kind] or 'Loading…'
    local params = { server = name, kind = kind, templates = true }
    backend.request('interlude/catalog', params, function(err, result)
      catalog[kind] = err and err.message or result.items
      M.refresh()
    end)
  end
end

---@param target? interlude.Panel.Target
local function enter(target)
  if not target then
    return
  elseif target.interaction then
    require('interlude.ui.prompt').focus(target.interaction.id)
  elseif target.item then
    items.start(target.kind, target.server.name, target.item)
  elseif target.server then
    local name = target.server.name
    unfolded[name] = not unfolded[name] and {} or nil
    if unfolded[name] then
      load_catalog(name)
    end
    M.refresh()
  end
end

---@param target? interlude.Panel.Target
local function retry(target)
  if target and target.interaction then
    answers.choose(target.interaction, 'retry')
  end
end

---@param target? interlude.Panel.Target
local function cancel(target)
  if target and target.call then
    target.call.cancel()
  elseif target and target.interaction then
    answers.give_up(target.interaction)
  end
end

---@param lhs string
---@param label string
---@param command fun(server: string?) Asks which, when the cursor is not on a server.
---@return interlude.Key
local function server_key(lhs, label, command)
  return {
    lhs = lhs,
    label = label,
    action = function(target)
      command(target and target.server and target.server.name)
    end,
  }
end

---@type interlude.Key[]
local panel_keys = {
  { lhs = '<CR>', label = 'open', action = enter },
  { lhs = 'r', label = 'retry', action = retry },
  { lhs = 'c', label = 'cancel', action = cancel },
  server_key('s', 'start', servers.start),
  server_key('x', 'stop', servers.stop),
  server_key('R', 'restart', servers.restart),
  server_key('I', 'sign in', servers.login),
  -- Not `o`, which may be meant for a prompt that has just gone.
  server_key('O', 'sign out', servers.logout),
  server_key('L', 'log', servers.log),
  server_key('C', 'config', servers.config),
  server_key('X', 'remove', servers.remove),
  { lhs = 'H', label = 'history', action = items.history },
  { lhs = 'q', label = 'close', action = window.close_current },
}

--- Rows come and go above the cursor, and the user's next key is meant for what it was on.
---@param shown integer
---@param cursor integer[] Where it was before the drawing.
---@param drawn table<integer, interlude.Panel.Target>
local function keep_cursor(shown, cursor, drawn)
  local before = targets[cursor[1]]
  if before and drawn[cursor[1]] and drawn[cursor[1]].id == before.id then
    return
  end
  for row = 1, vim.fn.line('$', shown) do
    if drawn[row] and (before and drawn[row].id == before.id or not next(targets)) then
      vim.api.nvim_win_set_cursor(shown, { row, cursor[2] })
      return
    end
  end
end

function M.refresh()
  local shown = buffer and vim.fn.win_findbuf(buffer)[1]
  if not (buffer and shown) then
    return
  end
  local page = Page.new(vim.api.nvim_win_get_width(shown))
  for _, row in ipairs(keys.hints(panel_keys, page.width)) do
    page:add(row)
  end
  add_activity(page)
  add_servers(page)
  local cursor = vim.api.nvim_win_get_cursor(shown)
  page:draw(buffer)
  keep_cursor(shown, cursor, page.targets)
  targets = page.targets
  keys.map(buffer, panel_keys, targets)
end

---@return integer
local function new_buffer()
  unfolded, targets = {}, {}
  local created = window.scratch('panel')
  vim.bo[created].filetype = 'interlude-panel'
  local group = vim.api.nvim_create_augroup('interlude.panel', {})
  vim.api.nvim_create_autocmd('WinResized', { group = group, callback = M.refresh })
  vim.api.nvim_create_autocmd('User', {
    group = group,
    pattern = { 'InterludeStatus', 'InterludeServers' },
    callback = M.refresh,
  })
  vim.api.nvim_create_autocmd('User', {
    group = group,
    pattern = 'InterludeNotification',
    callback = function(event)
      local is_list_change = vim.endswith(event.data.method, '/list_changed')
      if is_list_change and unfolded[event.data.server] and vim.api.nvim_buf_is_valid(created) then
        load_catalog(event.data.server)
      end
    end,
  })
  return created
end

function M.open()
  if not (buffer and vim.api.nvim_buf_is_valid(buffer)) then
    buffer = new_buffer()
  end
  local shown = window.split('panel', buffer)
  window.set_options(shown, {
    cursorline = true,
    foldcolumn = '0',
    list = false,
    number = false,
    relativenumber = false,
    signcolumn = 'no',
    spell = false,
    wrap = false,
  })
  vim.api.nvim_set_current_win(shown)
  M.refresh()
  backend.perform('interlude/servers', nil, state.set_servers)
end

return M
