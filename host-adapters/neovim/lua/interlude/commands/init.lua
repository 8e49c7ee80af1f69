-- `:Interlude`: its subcommands, their arguments and their completion.
local backend = require('interlude.backend')
local items = require('interlude.commands.items')
local message = require('interlude.ui.message')
local servers = require('interlude.commands.servers')
local state = require('interlude.state')
local waits = require('interlude.commands.waits')

local M = {}

-- Loading it is what keeps this command's arguments out of the saved history.
require('interlude.private')

local COMPLETION_PATIENCE_MS = 1000

local function open_panel()
  require('interlude.ui.panel').open()
end

--- `takes` names the arguments, all optional. "rest" is the rest of the line, as it was typed.
---@type table<string, { run: fun(...: string?), takes?: string[] }>
local subcommands = {
  add = { run = servers.add, takes = { 'name', 'rest' } },
  answer = { run = waits.answer },
  call = { run = items.command('tools'), takes = { 'server', 'tools', 'rest' } },
  cancel = { run = waits.cancel },
  config = { run = servers.config, takes = { 'server' } },
  demo = { run = items.demo },
  forget = { run = servers.forget, takes = { 'server' } },
  history = { run = items.history },
  import = { run = servers.import },
  log = { run = servers.log, takes = { 'server' } },
  login = { run = servers.login, takes = { 'server' } },
  logout = { run = servers.logout, takes = { 'server' } },
  panel = { run = open_panel },
  paste = { run = waits.paste },
  prompt = { run = items.command('prompts'), takes = { 'server', 'prompts', 'rest' } },
  read = { run = items.command('resources'), takes = { 'server', 'resources', 'rest' } },
  reload = { run = servers.reload },
  remove = { run = servers.remove, takes = { 'server' } },
  reopen = { run = waits.reopen },
  restart = { run = servers.restart, takes = { 'server' } },
  retry = { run = waits.retry },
  revoke = { run = servers.revoke },
  start = { run = servers.start, takes = { 'server' } },
  stop = { run = servers.stop, takes = { 'server' } },
  trust = { run = servers.trust, takes = { 'server' } },
}

--- A backslash puts a space or a backslash into the word.
---@param text string
---@return string word
---@return string rest With the space before it.
local function take_word(text)
  local written, rest = unpack(vim.fn.matchlist(text, [[\v^\s*(%(\\.|\S)*)(.*)]]), 2, 3)
  return (written:gsub('\\([%s\\])', '%1')), rest
end

---@param line string What follows `:Interlude`.
function M.run(line)
  local name, rest = take_word(line)
  if name == '' then
    name = next(state.interactions) and 'answer' or 'panel'
  end
  local subcommand = subcommands[name]
  if not subcommand then
    message.error(('There is no subcommand "%s". See :help :Interlude'):format(name))
    return
  end
  local arguments = {}
  for _, kind in ipairs(subcommand.takes or {}) do
    local argument
    if kind == 'rest' then
      argument, rest = vim.trim(rest), ''
    else
      argument, rest = take_word(rest)
    end
    arguments[#arguments + 1] = argument ~= '' and argument or nil
  end
  if vim.trim(rest) ~= '' then
    message.error(('Too many arguments. See :help :Interlude-%s'):format(name))
    return
  end
  subcommand.run(unpack(arguments))
end

--- Completion cannot call back, so it waits a moment for the backend.
---@param method string
---@param params? table
---@param member string
---@return { name: string, state?: string }[]
local function fetch(method, params, member)
  local list
  local handle = backend.request(method, params, function(_, result)
    list = result and result[member] or {}
  end)
  vim.wait(COMPLETION_PATIENCE_MS, function()
    return list ~= nil
  end, 5)
  handle.cancel()
  return list or {}
end

---@param words string[] Those before the one that is being typed.
---@return string[]
local function candidates(words)
  if #words == 0 then
    return vim.tbl_keys(subcommands)
  end
  local kind = vim.tbl_get(subcommands, words[1], 'takes', #words)
  if not kind or kind == 'name' or kind == 'rest' then
    return {}
  end
  local list = fetch('interlude/servers', nil, 'servers')
  if kind ~= 'server' then
    -- Pressing Tab starts no program and asks no question.
    local is_running = vim.iter(list):any(function(server)
      return server.name == words[2] and server.state == 'running'
    end)
    list = is_running
        and fetch(
          'interlude/catalog',
          { server = words[2], kind = kind, templates = true },
          'items'
        )
      or {}
  end
  return vim.tbl_map(function(named)
    return named.name
  end, list)
end

---@param line string The command line up to the cursor.
---@return string[]
function M.complete(line)
  local words = {}
  local word, rest = take_word(line:match('I%a*%s(.*)') or '')
  while rest ~= '' do
    table.insert(words, word)
    word, rest = take_word(rest)
  end
  local matches = {}
  for _, candidate in ipairs(candidates(words)) do
    if vim.startswith(candidate, word) and not candidate:find('%c') then
      table.insert(matches, vim.fn.escape(candidate, ' \\'))
    end
  end
  table.sort(matches)
  return matches
end

return M
