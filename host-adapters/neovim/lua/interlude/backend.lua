-- Keeps one backend running for this Neovim, and routes what it says.
local Connection = require('interlude.connection')
local binary = require('interlude.binary')
local config = require('interlude.config')
local state = require('interlude.state')
local version = require('interlude.version')

local M = {}

local MAX_RESTARTS = 3
local RESTART_WINDOW_MS = 180000

---@type interlude.Connection?
local connection
--- The folder that the backend takes for the workspace.
---@type lsp.WorkspaceFolder?
local workspace
--- When each recent crash happened.
---@type integer[]
local crashes = {}

---@type table<string, fun(params: any)>
local notifications = {
  ['interlude/interaction'] = function(interaction)
    require('interlude.ui.prompt').watch()
    require('interlude.attention').follow(interaction, state.interactions[interaction.id])
    state.set_interaction(interaction)
  end,
  ['interlude/serversChanged'] = state.set_servers,
  ['interlude/notification'] = function(params)
    state.announce('InterludeNotification', params)
  end,
  ['$/progress'] = function(params)
    require('interlude.calls').report(params.token, params.value)
  end,
  ['window/logMessage'] = function(params)
    state.add_to_log(params.message)
  end,
  ['window/showMessage'] = function(params)
    require('interlude.ui.message').warn(params.message)
  end,
}

---@param method string
---@param params any
---@return any result
---@return lsp.ResponseError? err
local function answer_request(method, params)
  if method == 'window/showDocument' then
    return { success = require('interlude.browser').open(params.uri) }
  end
  return nil, { code = -32601, message = 'Neovim does not handle ' .. method }
end

---@return lsp.WorkspaceFolder
local function working_folder()
  local path = vim.fn.getcwd(-1, -1)
  return { uri = vim.uri_from_fname(path), name = vim.fs.basename(path) }
end

local function follow_working_folder()
  local folder = working_folder()
  if connection and connection.state == 'ready' and not vim.deep_equal(folder, workspace) then
    local event = { added = { folder }, removed = { workspace } }
    connection:notify('workspace/didChangeWorkspaceFolders', { event = event })
    workspace = folder
  end
end

---@return table
local function hello()
  workspace = working_folder()
  local remote = config.get().remote
  return {
    processId = vim.uv.os_getpid(),
    clientInfo = { name = 'interlude.nvim', version = version.release },
    rootUri = workspace.uri,
    workspaceFolders = { workspace },
    capabilities = {
      workspace = { workspaceFolders = true },
      window = { showDocument = { support = true } },
      experimental = {
        interlude = {
          protocol = version.protocol,
          forms = true,
          remote = remote,
          copiesLinks = remote,
        },
      },
    },
  }
end

---@param socket? string
local function on_ready(socket)
  -- Terminals and jobs inherit it.
  vim.env.INTERLUDE_SOCKET = socket
  follow_working_folder()

  local group = vim.api.nvim_create_augroup('interlude.backend', {})
  vim.api.nvim_create_autocmd('DirChanged', {
    group = group,
    pattern = 'global',
    callback = follow_working_folder,
  })
  vim.api.nvim_create_autocmd('FocusGained', {
    group = group,
    callback = M.report_focus,
  })
  vim.api.nvim_create_autocmd('ExitPre', {
    group = group,
    callback = function()
      require('interlude.quit').hold_up()
    end,
  })
  M.request('interlude/servers', nil, function(_, servers)
    if servers then
      state.set_servers(servers)
    end
  end)
end

---@param number integer
---@param noun string
---@return string
local function count(number, noun)
  return ('%d %s%s'):format(number, noun, number == 1 and '' or 's')
end

---@param why string
---@param requests integer
---@param prompts integer
local function recover(why, requests, prompts)
  local now = vim.uv.now()
  crashes = vim.tbl_filter(function(time)
    return now - time < RESTART_WINDOW_MS
  end, crashes)
  table.insert(crashes, now)

  local sentences = { why }
  if requests + prompts > 0 then
    table.insert(
      sentences,
      ('It took %s and %s with it.'):format(count(requests, 'request'), count(prompts, 'prompt'))
    )
  end
  if #crashes > MAX_RESTARTS then
    table.insert(sentences, 'It keeps ending, and stays down until you use it again.')
    table.insert(sentences, 'Run :checkhealth interlude')
  else
    local _, problem = M.start()
    table.insert(sentences, problem or 'It has been restarted.')
  end
  require('interlude.ui.message').error(table.concat(sentences, ' '))
end

--- The user is back, perhaps from the browser.
function M.report_focus()
  if connection then
    connection:notify('interlude/focus')
  end
end

--- Starts the backend unless it is running.
---@return interlude.Connection? connection
---@return string? problem
function M.start()
  if connection then
    return connection
  end
  local command, problem = binary.command({ 'serve', '--stdio' })
  if not command then
    return nil, problem
  end

  local was_ready = false
  local ok, opened = pcall(Connection.open, command, hello(), {
    request = answer_request,
    notification = function(method, params)
      if notifications[method] then
        notifications[method](params)
      end
    end,
    ready = function(socket)
      was_ready = true
      on_ready(socket)
    end,
    closed = function(why, lost)
      -- M.restart lets go of the connection before it closes it.
      local crashed = was_ready and connection ~= nil and vim.v.exiting == vim.NIL
      local prompts = #state.put_here()
      connection = nil
      vim.env.INTERLUDE_SOCKET = nil
      state.add_to_log(why)
      state.forget_backend()
      if crashed then
        recover(why, lost, prompts)
      end
    end,
  })
  if not ok then
    return nil, tostring(opened)
  end
  connection = opened
  return connection
end

--- Says nothing of a backend that cannot start: the first command that needs it will.
function M.autostart()
  local options, problems = config.get()
  if #problems > 0 then
    require('interlude.ui.message').warn(table.concat(problems, ' '))
  end
  if options.autostart then
    M.start()
  end
end

---@param callback interlude.Callback When the new backend answers.
function M.restart(callback)
  local old = connection
  connection = nil
  if old then
    old:close('The backend was restarted.')
  end
  M.request('interlude/servers', nil, callback)
end

--- Starts the backend if need be. The callback runs exactly once, and not before this returns.
---@param method string
---@param params any
---@param callback interlude.Callback
---@return interlude.Handle
function M.request(method, params, callback)
  local running, problem = M.start()
  if running then
    return running:request(method, params, callback)
  end
  vim.schedule(function()
    callback(Connection.failure(problem --[[@as string]]))
  end)
  return { cancel = function() end }
end

--- A request for the user's own command: a failure is shown to them.
---@param method string
---@param params any
---@param on_success? fun(result: any)
function M.perform(method, params, on_success)
  M.request(method, params, function(err, result)
    if err then
      require('interlude.ui.message').error(err.message)
    elseif on_success then
      on_success(result)
    end
  end)
end

return M
