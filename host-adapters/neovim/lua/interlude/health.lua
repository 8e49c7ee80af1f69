-- `:checkhealth interlude`.
local binary = require('interlude.binary')
local config = require('interlude.config')
local json = require('interlude.json')
local version = require('interlude.version')

local M = {}

local PATIENCE_MS = 30000

local section_titles = { config = 'Config files', server = 'Servers', system = 'System' }

---@param options interlude.Options
local function check_clipboard(options)
  if options.remote then
    vim.health.info('The browser is taken to be on another machine: links are copied by OSC 52.')
  elseif vim.fn.has('clipboard') == 0 then
    vim.health.info('There is no clipboard tool, so links are copied by OSC 52.')
  end
end

---@return boolean works
local function check_backend()
  local program, problem = binary.find()
  if not program then
    vim.health.error(problem --[[@as string]])
    return false
  end

  ---@type { err?: interlude.Error }?
  local answer
  require('interlude').servers(function(err)
    answer = { err = err }
  end)
  vim.wait(PATIENCE_MS, function()
    return answer ~= nil
  end)
  if not answer or answer.err then
    vim.health.error(answer and answer.err.message or 'The backend does not answer.')
    return false
  end
  vim.health.ok(('%s speaks protocol %d.'):format(table.concat(program, ' '), version.protocol))

  if vim.env.INTERLUDE_SOCKET then
    vim.health.ok('Agents send their questions to ' .. vim.env.INTERLUDE_SOCKET)
  else
    vim.health.warn('The backend has no socket, so agents cannot ask here.', 'See :Interlude log')
  end
  return true
end

--- Reports what `interlude doctor` finds.
local function check_with_doctor()
  local command = assert(binary.command({ 'doctor', '--json' }))
  local finished = vim.system(command, { cwd = vim.fn.getcwd(-1, -1) }):wait(PATIENCE_MS)
  local report = json.decode(finished.stdout or '')
  if type(report) ~= 'table' or type(report.checks) ~= 'table' then
    vim.health.error('`interlude doctor` gave no report. ' .. (finished.stderr or ''))
    return
  end
  if report.version ~= version.release then
    vim.health.warn(
      ('The program is version %s, and the plugin %s.'):format(report.version, version.release),
      'Rebuild the program, then run :Interlude reload'
    )
  end

  local reporters = { ok = vim.health.ok, warn = vim.health.warn, fail = vim.health.error }
  local section
  for _, check in ipairs(report.checks) do
    if check.section ~= section then
      section = check.section
      vim.health.start(section_titles[section] or section)
    end
    local tell = reporters[check.status] or vim.health.info
    tell(check.name .. ': ' .. check.message)
  end
end

function M.check()
  vim.health.start('Plugin ' .. version.release)
  if vim.fn.has('nvim-0.11') == 0 then
    vim.health.error('Interlude needs Neovim 0.11 or later.')
    return
  end
  local options, problems = config.get()
  for _, problem in ipairs(problems) do
    vim.health.error(problem)
  end
  check_clipboard(options)
  if check_backend() then
    check_with_doctor()
  end
end

return M
