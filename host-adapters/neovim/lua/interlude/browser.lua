-- Hands a link that the user has approved to their browser or clipboard.
local config = require('interlude.config')
local message = require('interlude.ui.message')

local M = {}

-- An opener that is still running after this long is the browser itself.
local OPENER_PATIENCE_MS = 1000
local OPENER_POLL_MS = 25

---@param text string
local function set_clipboard(text)
  vim.fn.setreg('"', text)
  require('interlude.private').forget_on_exit(text)
  if config.get().remote or vim.fn.has('clipboard') == 0 then
    -- The terminal is on the user's machine, which a clipboard tool here may not be.
    require('interlude.terminal').copy(text)
  else
    vim.fn.setreg('+', text)
  end
end

---@param url string
function M.copy(url)
  set_clipboard(url)
  message.info('Link copied. Paste it into your browser.')
end

---@param code string
function M.copy_code(code)
  set_clipboard(code)
  message.info('Code copied. Paste it on the page.')
end

---@async
---@param milliseconds integer
local function sleep(milliseconds)
  local thread = coroutine.running()
  vim.defer_fn(function()
    assert(coroutine.resume(thread))
  end, milliseconds)
  coroutine.yield()
end

--- For `openWith: "editor"`.
---@async
---@param url string
---@return boolean opened
function M.open(url)
  -- On Windows the default may be cmd.exe, which would run what follows a & in the link.
  local cmd = vim.fn.has('win32') == 1
      and { vim.env.SystemRoot .. '/System32/rundll32.exe', 'url.dll,FileProtocolHandler' }
    or nil
  local opener, problem = vim.ui.open(url, { cmd = cmd })
  if problem then
    message.error(problem)
    return false
  end
  -- SystemObj:wait would block the editor, and kill a browser that outlasts it.
  for _ = 1, OPENER_PATIENCE_MS / OPENER_POLL_MS do
    if not opener then
      break
    elseif opener:is_closing() then
      return opener:wait().code == 0
    end
    sleep(OPENER_POLL_MS)
  end
  return true
end

return M
