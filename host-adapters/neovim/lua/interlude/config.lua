-- The plugin's options. Servers and the backend's settings are in mcp.json, not here.
local M = {}

---@class interlude.Options
---@field cmd? string|string[] The `interlude` program, with anything that must come before it.
---@field config_file? string Read servers from this file alone.
---@field autostart? boolean Start the backend with Neovim, for agents to find. Default: true.
---@field bell? boolean Ring and notify through the terminal when a question arrives. Default: true.
---@field remote? boolean The browser is on another machine. Default: over SSH, with no display.

local types = {
  cmd = { 'string', 'table' },
  config_file = { 'string' },
  autostart = { 'boolean' },
  bell = { 'boolean' },
  remote = { 'boolean' },
}

---@type interlude.Options
local from_setup = {}

---@param options? interlude.Options
function M.set(options)
  from_setup = options or {}
end

---@return boolean
local function is_browser_elsewhere()
  local env = vim.env
  local has_browser = env.DISPLAY or env.WAYLAND_DISPLAY or env.BROWSER
  return (env.SSH_CONNECTION or env.SSH_TTY) ~= nil and not has_browser
end

--- An option that does not fit is left out, and named among the problems.
---@return interlude.Options options
---@return string[] problems
function M.get()
  local options = { autostart = true, bell = true, remote = is_browser_elsewhere() }
  local problems = {}
  local global = vim.g.interlude or {}
  if type(global) ~= 'table' then
    table.insert(problems, 'vim.g.interlude must be a table.')
    global = {}
  end
  for name, value in vim.spairs(vim.tbl_extend('force', global, from_setup)) do
    if not types[name] then
      table.insert(problems, ('There is no option "%s". See :help interlude-options'):format(name))
    elseif not vim.list_contains(types[name], type(value)) then
      local expected = table.concat(types[name], ' or a ')
      table.insert(problems, ('The option "%s" must be a %s.'):format(name, expected))
    else
      options[name] = value
    end
  end
  return options, problems
end

return M
