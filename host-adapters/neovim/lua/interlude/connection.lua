-- One backend process. vim.lsp.rpc carries the messages, but it never calls back for a request that
-- is cancelled or whose process dies. Here every request ends exactly once.
local json = require('interlude.json')
local version = require('interlude.version')

local HANDSHAKE_MS = 20000

---@class interlude.Connection.Handlers
---@field notification fun(method: string, params: any)
---@field request fun(method: string, params: any): any, lsp.ResponseError? Runs in a coroutine.
---@field ready fun(socket: string?)
---@field closed fun(why: string, lost: integer) Once. `lost` requests have ended with it.

---@class interlude.Connection.Request
---@field method string
---@field params any
---@field callback interlude.Callback
---@field id? integer Set when it is sent.

---@class interlude.Connection
---@field state 'starting'|'ready'|'closed'
---@field private rpc any
---@field private handlers interlude.Connection.Handlers
---@field private pending table<interlude.Connection.Request, true>
---@field private unsent interlude.Connection.Request[]
local Connection = {}
Connection.__index = Connection

--- An error of the kind that the backend gives for its own failures.
---@param message string
---@param reason? string
---@return interlude.Error
function Connection.failure(message, reason)
  return { code = -32803, message = message, data = { reason = reason or 'unavailable' } }
end

--- Throws if the program cannot be run.
---@param command string[]
---@param hello table The parameters of `initialize`.
---@param handlers interlude.Connection.Handlers
---@return interlude.Connection
function Connection.open(command, hello, handlers)
  local self = setmetatable({
    state = 'starting',
    handlers = handlers,
    pending = {},
    unsent = {},
  }, Connection)

  self.rpc = require('vim.lsp.rpc').start(command, {
    notification = function(method, params)
      if self.state ~= 'closed' then
        handlers.notification(method, json.without_nulls(params))
      end
    end,
    server_request = handlers.request,
    on_error = function(_, problem)
      self:close(('The backend sent a message that cannot be read (%s).'):format(problem))
    end,
    on_exit = vim.schedule_wrap(function(code, signal)
      local cause = signal ~= 0 and ('signal ' .. signal) or ('status ' .. code)
      self:close(('The backend ended with %s.'):format(cause))
    end),
  })
  self.rpc.request('initialize', hello, function(err, result)
    self:finish_handshake(err, json.without_nulls(result))
  end)
  vim.defer_fn(function()
    if self.state == 'starting' then
      self:close(('%s does not answer. Run :checkhealth interlude'):format(command[1]))
    end
  end, HANDSHAKE_MS)
  return self
end

--- The callback never runs before this returns.
---@param method string
---@param params any
---@param callback interlude.Callback
---@return interlude.Handle
function Connection:request(method, params, callback)
  local request = { method = method, params = params, callback = callback }
  self.pending[request] = true
  if self.state == 'ready' then
    self:send(request)
  else
    table.insert(self.unsent, request)
  end
  return {
    cancel = function()
      if self.pending[request] and request.id then
        self:notify('$/cancelRequest', { id = request.id })
      end
      self:settle(request, { code = -32800, message = 'The request was cancelled.' })
    end,
  }
end

---@param method string
---@param params? any
function Connection:notify(method, params)
  if self.state == 'ready' then
    self.rpc.notify(method, params)
  end
end

--- Ends the process, and with it every request.
---@param why string
function Connection:close(why)
  if self.state == 'closed' then
    return
  end
  self.state = 'closed'
  if not self.rpc.is_closing() then
    self.rpc.terminate()
  end
  local lost = vim.tbl_count(self.pending)
  for request in pairs(self.pending) do
    local sent = request.id and request.params or {}
    local failure = (sent.method == 'tools/call' or sent.kind == 'tools' and sent.name)
        and Connection.failure(why .. ' The tool may have run.', 'outcome_unknown')
      or Connection.failure(why)
    self:settle(request, failure)
  end
  self.handlers.closed(why, lost)
end

---@package
---@param err? interlude.Error
---@param result? table
function Connection:finish_handshake(err, result)
  if self.state ~= 'starting' then
    return
  end
  if err then
    self:close('The backend refused to start: ' .. tostring(err.message))
    return
  end
  local offer = vim.tbl_get(result or {}, 'capabilities', 'experimental', 'interlude') or {}
  if offer.protocol ~= version.protocol then
    self:close(
      ('The backend speaks protocol %s, and this plugin speaks %d. '):format(
        offer.protocol or 'unknown',
        version.protocol
      ) .. 'Rebuild it, or install both from one release.'
    )
    return
  end
  self.state = 'ready'
  self:notify('initialized', vim.empty_dict())
  self.handlers.ready(offer.socket)
  for _, request in ipairs(self.unsent) do
    if self.pending[request] then
      self:send(request)
    end
  end
  self.unsent = {}
end

--- If the process has just died nothing is sent, and its exit ends the request.
---@private
---@param request interlude.Connection.Request
function Connection:send(request)
  local _, id = self.rpc.request(request.method, request.params, function(err, result)
    self:settle(request, json.without_nulls(err), json.without_nulls(result))
  end)
  request.id = id
end

---@private
---@param request interlude.Connection.Request
---@param err? interlude.Error
---@param result? any
function Connection:settle(request, err, result)
  if self.pending[request] then
    self.pending[request] = nil
    -- On its own turn, so that a callback that throws harms no other.
    vim.schedule(function()
      request.callback(err, result)
    end)
  end
end

return Connection
