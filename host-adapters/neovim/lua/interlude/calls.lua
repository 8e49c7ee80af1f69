-- Requests to MCP servers. Payloads travel as JSON text, because vim.json changes some values.
local backend = require('interlude.backend')
local state = require('interlude.state')

local M = {}

---@class interlude.CallOptions
---@field label? string Its name in the panel.
---@field on_progress? fun(progress: { message?: string, percentage?: number })

local last_id = 0

--- A request that is listed, with its progress, until it ends.
---@param method 'interlude/run'|'interlude/requestText'
---@param params table
---@param options interlude.CallOptions
---@param callback interlude.Callback
---@return interlude.Handle
function M.send(method, params, options, callback)
  last_id = last_id + 1
  local id = last_id
  params.workDoneToken = id
  local handle = backend.request(method, params, function(err, result)
    state.calls[id] = nil
    state.status_changed()
    callback(err, result)
  end)
  state.calls[id] = {
    id = id,
    label = options.label or (params.server .. ' ' .. params.method),
    on_progress = options.on_progress,
    cancel = handle.cancel,
  }
  state.status_changed()
  return handle
end

---@param id integer
---@param progress { kind: string, message?: string, percentage?: number }
function M.report(id, progress)
  local call = state.calls[id]
  if not call or progress.kind == 'end' or not (progress.message or progress.percentage) then
    return
  end
  local percentage = progress.percentage and ('%d%% '):format(progress.percentage) or ''
  call.progress = percentage .. (progress.message or '')
  state.status_changed()
  if call.on_progress then
    call.on_progress({ message = progress.message, percentage = progress.percentage })
  end
end

return M
