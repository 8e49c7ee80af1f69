-- What the backend has told us, and the User events that announce each change.
local M = {}

---@class interlude.Call A request to a server that has not ended.
---@field id integer
---@field label string
---@field progress? string
---@field on_progress? fun(progress: { message?: string, percentage?: number })
---@field cancel fun()

---@class interlude.Status
---@field asking integer Questions to answer.
---@field waiting integer Interactions to finish in the browser.
---@field calls integer Requests of this editor that have not ended.

local MAX_LOG_LINES = 1000

local phase_of = { asking = 'asking', opening = 'waiting', waiting = 'waiting' }

--- Those that are asking or waiting.
---@type table<integer, interlude.Interaction>
M.interactions = {}

---@type table<integer, interlude.Call>
M.calls = {}

---@type interlude.Servers?
M.servers = nil

---@type string[]
M.log = {}

---@param name string
---@param data any
function M.announce(name, data)
  vim.api.nvim_exec_autocmds('User', { pattern = name, data = data, modeline = false })
end

---@generic T: { id: integer }
---@param by_id table<integer, T>
---@return T[]
function M.oldest_first(by_id)
  local list = vim.tbl_values(by_id)
  table.sort(list, function(left, right)
    return left.id < right.id
  end)
  return list
end

---@param phase 'asking'|'waiting'
---@return interlude.Interaction[]
function M.in_phase(phase)
  return vim.tbl_filter(function(interaction)
    return phase_of[interaction.state] == phase
  end, M.oldest_first(M.interactions))
end

--- Questions first, then waits.
---@return interlude.Interaction[]
function M.most_pressing_first()
  return vim.list_extend(M.in_phase('asking'), M.in_phase('waiting'))
end

--- The waits that began with a yes in this editor.
---@return interlude.Interaction[]
function M.waits_here()
  return vim.tbl_filter(function(interaction)
    return interaction.attention > 0
  end, M.in_phase('waiting'))
end

--- Questions, then waits, less those that are being put to the user somewhere else.
---@return interlude.Interaction[]
function M.put_here()
  return vim.tbl_filter(function(interaction)
    return interaction.attention > 0
  end, M.most_pressing_first())
end

---@return interlude.Status
function M.status()
  return {
    asking = #M.in_phase('asking'),
    waiting = #M.in_phase('waiting'),
    calls = vim.tbl_count(M.calls),
  }
end

local status_is_due = false

--- A burst of changes makes one event.
function M.status_changed()
  if status_is_due then
    return
  end
  status_is_due = true
  vim.schedule(function()
    status_is_due = false
    M.announce('InterludeStatus', M.status())
    vim.cmd('redrawstatus!')
  end)
end

---@param interaction interlude.Interaction
function M.set_interaction(interaction)
  M.interactions[interaction.id] = phase_of[interaction.state] and interaction or nil
  M.status_changed()
  M.announce('InterludeInteraction', interaction)
end

---@param servers interlude.Servers
function M.set_servers(servers)
  M.servers = servers
  M.announce('InterludeServers', servers)
end

---@param text string
function M.add_to_log(text)
  for line in vim.gsplit(text, '\n', { trimempty = true }) do
    table.insert(M.log, os.date('%H:%M:%S ') .. line)
    if #M.log > MAX_LOG_LINES then
      table.remove(M.log, 1)
    end
  end
end

--- The backend has gone, and its interactions with it.
function M.forget_backend()
  M.servers = nil
  for _, interaction in ipairs(M.oldest_first(M.interactions)) do
    M.set_interaction(vim.tbl_extend('force', interaction, { state = 'unavailable', actions = {} }))
  end
end

return M
