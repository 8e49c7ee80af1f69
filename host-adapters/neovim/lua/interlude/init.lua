-- The public API: see :help interlude-api. Other modules are private, and load on first use.
local M = {}

--- Optional. The same options can be set in `vim.g.interlude`.
---@param options? interlude.Options
function M.setup(options)
  vim.validate('options', options, 'table', true)
  require('interlude.config').set(options)
end

--- Sends any MCP request to a server. It stays open while the user is needed in the browser.
---@param server string
---@param method string
---@param params? table|string A table, or JSON text that is sent as it is.
---@param callback fun(err: interlude.Error?, result: any, text: string?) Runs exactly once. `text`
--- is the server's result or error as it came.
---@param options? interlude.CallOptions
---@return interlude.Handle
function M.request(server, method, params, callback, options)
  vim.validate('server', server, 'string')
  vim.validate('method', method, 'string')
  vim.validate('params', params, { 'table', 'string' }, true)
  vim.validate('callback', callback, 'callable')
  vim.validate('options', options, 'table', true)

  local json = require('interlude.json')
  if type(params) == 'table' then
    params = json.encode_params(params)
  end
  ---@param err? interlude.Error
  ---@param outcome? interlude.TextOutcome
  local function decode(err, outcome)
    if not outcome then
      callback(err)
      return
    end
    local text = outcome.result or outcome.error --[[@as string]]
    local value, problem = json.decode(outcome.decodable or text)
    if problem then
      callback({ code = -32700, message = 'Lua cannot hold the result: ' .. problem }, nil, text)
    elseif outcome.result then
      callback(nil, value, text)
    else
      value = type(value) == 'table' and value or {}
      callback(
        { code = value.code or -32603, message = outcome.message, data = value.data },
        nil,
        text
      )
    end
  end
  local request = { server = server, method = method, params = params }
  return require('interlude.calls').send('interlude/requestText', request, options or {}, decode)
end

--- The configured servers. It starts none of them.
---@param callback fun(err: interlude.Error?, servers: interlude.Server[]?)
---@return interlude.Handle
function M.servers(callback)
  vim.validate('callback', callback, 'callable')
  return require('interlude.backend').request('interlude/servers', nil, function(err, result)
    callback(err, result and result.servers)
  end)
end

--- All of a server's tools, resources or prompts, however many pages they take.
---@param server string
---@param kind interlude.ItemKind
---@param callback fun(err: interlude.Error?, items: interlude.Item[]?)
---@return interlude.Handle
function M.list(server, kind, callback)
  vim.validate('server', server, 'string')
  vim.validate('kind', kind, 'string')
  vim.validate('callback', callback, 'callable')
  local params = { server = server, kind = kind }
  return require('interlude.backend').request('interlude/catalog', params, function(err, result)
    callback(err, result and result.items)
  end)
end

--- The interactions that are asking or waiting, questions first.
---@return interlude.Interaction[]
function M.interactions()
  return vim.deepcopy(require('interlude.state').most_pressing_first())
end

---@return interlude.Status
function M.status()
  return require('interlude.state').status()
end

--- Text for a statusline, empty when nothing is going on. It holds nothing that a server wrote.
---@return string
function M.statusline()
  local status = M.status()
  local parts = {}
  if status.asking > 0 then
    table.insert(parts, status.asking .. ' to answer')
  end
  if status.waiting > 0 then
    table.insert(parts, status.waiting .. ' in the browser')
  end
  if #parts == 0 and status.calls > 0 then
    table.insert(parts, status.calls .. ' running')
  end
  return #parts > 0 and 'Interlude: ' .. table.concat(parts, ', ') or ''
end

return M
