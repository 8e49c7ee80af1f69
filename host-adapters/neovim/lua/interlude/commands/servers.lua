-- Commands that manage servers. Each asks which, if none is named.
local backend = require('interlude.backend')
local message = require('interlude.ui.message')
local pick = require('interlude.ui.pick')
local state = require('interlude.state')

local M = {}

---@param action 'start'|'restart'|'stop'|'signIn'|'signOut'|'forgetInputs'|'remove'
---@param done string What to say of the server afterwards.
---@param choice interlude.ServerChoice
---@return fun(server?: string)
local function control(action, done, choice)
  return function(name)
    pick.server(name, choice, function(server)
      backend.perform('interlude/control', { server = server, action = action }, function()
        message.info(done:format(server))
      end)
    end)
  end
end

--- The servers that offer it, and those that may: some never ask for the sign-in that they take.
---@param action 'signIn'|'signOut'
---@param title string
---@return interlude.ServerChoice
local function account_choice(action, title)
  return {
    title = title,
    none = ('There is no server to %s.'):format(title:lower()),
    suits = function(server)
      return vim.list_contains(server.actions, action) or server.remote and not server.signIn
    end,
  }
end

M.start = control('start', '%s is running.', { title = 'Start' })
M.stop = control('stop', '%s has stopped.', { title = 'Stop' })
M.restart = control('restart', '%s has restarted.', { title = 'Restart' })
M.login = control('signIn', 'Signed in to %s.', account_choice('signIn', 'Sign in to'))
M.logout = control('signOut', 'Signed out of %s.', account_choice('signOut', 'Sign out of'))

M.forget = control('forgetInputs', '%s will ask for its inputs again.', {
  title = 'Forget the inputs of',
  none = 'No server takes an input.',
  suits = function(server)
    return vim.list_contains(server.actions, 'forgetInputs')
  end,
})

-- Starting an entry that is not trusted is what brings the question.
M.trust = control('start', '%s is trusted and running.', {
  title = 'Review and trust',
  none = 'No server of this workspace is waiting to be trusted.',
  suits = function(server)
    return server.state == 'untrusted'
  end,
})

function M.revoke()
  backend.perform('interlude/approvals', nil, function(result)
    if #result.approvals == 0 then
      message.info("You have not trusted any workspace's server.")
      return
    end
    pick.one('Stop trusting', result.approvals, function(approval)
      return approval.server .. '  ' .. approval.file
    end, function(approval)
      backend.perform('interlude/revoke', approval, function()
        message.info(approval.server .. ' is no longer trusted.')
      end)
    end)
  end)
end

---@param server? string Default: the log of all servers and of this plugin.
function M.log(server)
  ---@param title string
  ---@param lines string[]
  local function show(title, lines)
    local text = #lines > 0 and table.concat(lines, '\n') or 'The log is empty.'
    require('interlude.ui.result').show_text(title, text)
  end
  if not server then
    show('log', state.log)
    return
  end
  backend.perform('interlude/log', { server = server }, function(log)
    show(server .. ' log', log.lines)
  end)
end

---@param name? string Default: the user's own file.
function M.config(name)
  backend.perform('interlude/servers', nil, function(result)
    local file = result.userFile
    for _, server in ipairs(result.servers) do
      if server.name == name and server.file ~= '' then
        file = server.file
      end
    end
    vim.fn.mkdir(vim.fs.dirname(file), 'p')
    vim.cmd.split({ args = { file }, magic = { file = false, bar = false } })
  end)
end

--- Takes what the user typed after the command, or else asks for it.
---@param given? string
---@param prompt string
---@param on_text fun(text: string)
local function with_text(given, prompt, on_text)
  if given then
    on_text(given)
    return
  end
  require('interlude.private').input({ prompt = prompt }, function(text)
    if text and text ~= '' then
      on_text(text)
    end
  end)
end

---@param given_name? string
---@param given_target? string
function M.add(given_name, given_target)
  with_text(given_name, 'Name for the server: ', function(name)
    with_text(given_target, 'Its URL or command line: ', function(target)
      backend.perform('interlude/addServer', { name = name, target = target }, function()
        message.info(('Added %s.'):format(name))
      end)
    end)
  end)
end

---@param name? string
function M.remove(name)
  local choice = {
    title = 'Remove',
    none = 'Your own file has no server.',
    suits = function(server)
      return vim.list_contains(server.actions, 'remove')
    end,
  }
  pick.server(name, choice, function(server)
    local question = ('Delete the entry of %s?'):format(vim.fn.strtrans(server))
    if vim.fn.confirm(question, '&Yes\n&No', 2) == 1 then
      control('remove', 'Removed %s.', choice)(server)
    end
  end)
end

function M.import()
  backend.perform('interlude/importable', nil, function(result)
    if #result.sources == 0 then
      message.info('Found no servers of other tools to import.')
      return
    end
    pick.one('Import from', result.sources, function(source)
      return source.tool .. ': ' .. table.concat(source.servers, ', ')
    end, function(source)
      backend.perform(
        'interlude/import',
        { file = source.file, servers = source.servers },
        function()
          message.info(('Imported %s.'):format(table.concat(source.servers, ', ')))
        end
      )
    end)
  end)
end

function M.reload()
  backend.restart(function(err)
    if err then
      message.error(err.message)
    else
      message.info('The backend has restarted.')
    end
  end)
end

return M
