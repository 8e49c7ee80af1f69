-- Reaches the terminal that Neovim runs in, also from within tmux.
local Page = require('interlude.ui.page')

local M = {}

local NOTIFICATION_CELLS = 200

---@param bytes string
local function send(bytes)
  if vim.api.nvim_ui_send then
    vim.api.nvim_ui_send(bytes)
  elseif #vim.api.nvim_list_uis() > 0 then
    -- Neovim 0.11 shares its stderr with the terminal.
    vim.api.nvim_chan_send(vim.v.stderr, bytes)
  end
end

--- Rings, and raises a desktop notification where the terminal has them (OSC 9). tmux always passes
--- the bell on, and the notification if `allow-passthrough` is set.
---@param text string
function M.notify(text)
  -- Some terminals take a leading number for a command, so our own word comes first.
  local sequence = ('\27]9;Interlude: %s\27\\'):format(Page.shorten(text, NOTIFICATION_CELLS))
  if vim.env.TMUX then
    sequence = '\27Ptmux;' .. sequence:gsub('\27', '\27\27') .. '\27\\'
  end
  send(sequence .. '\a')
end

--- Puts text on the clipboard of the machine that the terminal is on (OSC 52).
---@param text string
function M.copy(text)
  send(('\27]52;c;%s\27\\'):format(vim.base64.encode(text)))
  if vim.env.TMUX then
    -- By default tmux drops a program's OSC 52, but sends its own.
    pcall(vim.system, { 'tmux', 'load-buffer', '-w', '-' }, { stdin = text })
  end
end

return M
