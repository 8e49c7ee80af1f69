-- Commands that use what a server offers: call a tool, read a resource, get a prompt.
local backend = require('interlude.backend')
local calls = require('interlude.calls')
local json = require('interlude.json')
local message = require('interlude.ui.message')
local pick = require('interlude.ui.pick')
local state = require('interlude.state')

local M = {}

local nouns = { tools = 'Tool', resources = 'Resource', prompts = 'Prompt' }

-- A call that shows nothing for this long says that it is under way.
local SLOW_MS = 1000

---@param kind interlude.ItemKind
---@param server string
---@param name string
---@param arguments? string JSON text.
local function send(kind, server, name, arguments)
  local title = server .. '/' .. name
  local has_ended, was_slow = false, false
  vim.defer_fn(function()
    if not has_ended and #state.put_here() == 0 then
      was_slow = true
      message.info(('Waiting for %s…'):format(title))
    end
  end, SLOW_MS)
  local params = { server = server, kind = kind, name = name, arguments = arguments }
  calls.send('interlude/run', params, { label = title }, function(err, rendering)
    has_ended = true
    -- The user's own no needs no window.
    if err and err.code == -32800 then
      message.info(('Cancelled %s.'):format(title))
    elseif err and vim.tbl_get(err, 'data', 'reason') == 'declined' then
      message.info(err.message)
    elseif err then
      require('interlude.ui.result').show_text(title .. ' failed', err.message)
    else
      require('interlude.ui.result').show(title, rendering)
      if was_slow then
        message.info(('%s has ended.'):format(title))
      end
    end
  end)
end

--- Sends the request, by way of an arguments buffer if the item takes any.
---@param kind interlude.ItemKind
---@param server string
---@param item interlude.Item
function M.start(kind, server, item)
  if #item.fields == 0 then
    send(kind, server, item.name)
    return
  end
  require('interlude.ui.arguments').edit(kind, server .. '/' .. item.name, item, function(arguments)
    send(kind, server, item.name, arguments)
  end)
end

--- A server may take long to list. What comes next takes the cursor, so it waits for a user who has
--- gone back to typing.
---@param action fun()
local function in_normal_mode(action)
  if vim.api.nvim_get_mode().mode:find('^nt?$') and vim.fn.getcmdwintype() == '' then
    action()
    return
  end
  vim.api.nvim_create_autocmd('ModeChanged', {
    once = true,
    callback = function()
      vim.schedule(function()
        in_normal_mode(action)
      end)
    end,
  })
end

---@param kind interlude.ItemKind
---@param server string
---@param name? string
---@param listed interlude.Item[]
local function choose(kind, server, name, listed)
  if name then
    local item = vim.iter(listed):find(function(candidate)
      return candidate.name == name
    end)
    -- A server may serve what it does not list, and knows best what to say if not.
    M.start(kind, server, item or { name = name, fields = {} })
  elseif #listed == 0 then
    message.warn(('%s has no %s.'):format(server, kind))
  else
    pick.one(nouns[kind], listed, function(item)
      return item.label .. '  ' .. item.description
    end, function(item)
      M.start(kind, server, item)
    end)
  end
end

---@param kind interlude.ItemKind
---@param server string
---@param name? string
local function find_and_start(kind, server, name)
  local params = { server = server, kind = kind, templates = true }
  backend.perform('interlude/catalog', params, function(catalog)
    in_normal_mode(function()
      choose(kind, server, name, catalog.items)
    end)
  end)
end

--- The command for one kind. It asks for whatever the user left out.
---@param kind interlude.ItemKind
---@return fun(server?: string, name?: string, arguments?: string)
function M.command(kind)
  return function(named_server, name, arguments)
    local _, problem = json.decode(arguments or '{}')
    if problem then
      message.error('The arguments are not valid JSON: ' .. problem)
      return
    end
    pick.server(named_server, { title = 'Server' }, function(server)
      if name and (arguments or kind == 'resources' and not name:find('{')) then
        send(kind, server, name, arguments)
      else
        find_and_start(kind, server, name)
      end
    end)
  end
end

--- Lists what editors, agents and commands have called, and reopens a result that is still held.
function M.history()
  backend.perform('interlude/history', nil, function(history)
    if #history.entries == 0 then
      message.info('Nothing has been called yet.')
    else
      require('interlude.ui.history').show(history.entries)
    end
  end)
end

function M.demo()
  backend.perform('interlude/demo', nil, function(demo)
    send('tools', demo.server, demo.tool)
  end)
end

return M
