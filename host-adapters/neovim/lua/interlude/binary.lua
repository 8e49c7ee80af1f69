-- Finds the `interlude` program.
local config = require('interlude.config')

local M = {}

local plugin_root =
  vim.fs.normalize(vim.fn.fnamemodify(debug.getinfo(1, 'S').source:sub(2), ':p:h:h:h'))

---@return string[]? program
---@return string? problem
function M.find()
  local configured = config.get().cmd
  if configured then
    local program = type(configured) == 'table' and vim.deepcopy(configured) or { configured }
    program[1] = vim.fs.normalize(tostring(program[1]))
    if vim.fn.executable(program[1]) == 0 then
      return nil, ('The option "cmd" names %s, which is not a program.'):format(program[1])
    end
    return program
  end

  local name = vim.fn.has('win32') == 1 and 'interlude.exe' or 'interlude'
  local candidates = { plugin_root .. '/bin/' .. name, name }
  local remedy = 'Put it on your PATH, or set the option "cmd".'
  local checkout = plugin_root:match('^(.*)/host%-adapters/neovim$')
  if checkout then
    table.insert(candidates, 2, checkout .. '/build/' .. name)
    remedy = ('Run %s/packaging/build to build it.'):format(checkout)
  end
  for _, candidate in ipairs(candidates) do
    if vim.fn.executable(candidate) == 1 then
      return { vim.fn.exepath(candidate) }
    end
  end
  return nil, 'The interlude program was not found. ' .. remedy
end

--- The command line for one of the program's subcommands.
---@param arguments string[]
---@return string[]? command
---@return string? problem
function M.command(arguments)
  local command, problem = M.find()
  if not command then
    return nil, problem
  end
  vim.list_extend(command, arguments)
  local file = config.get().config_file
  return vim.list_extend(command, file and { '--config', vim.fs.normalize(file) } or {})
end

return M
