-- Keeps arguments, answers and links out of the ShaDa file, where Neovim saves its histories and
-- registers. Any of them may hold a secret.
local M = {}

--- What may still be in a register.
---@type table<string, true>
local copied = {}

local group = vim.api.nvim_create_augroup('interlude.private', {})

-- The commands that were given JSON or a server's address. Until then they can be recalled.
local WITH_ARGUMENTS = [[\v\C<Int\a*\s+%(%(call|prompt|read)\s.*\{|add\s+\S+\s+\S)]]

vim.api.nvim_create_autocmd('VimLeavePre', {
  group = group,
  callback = function()
    vim.fn.histdel('cmd', WITH_ARGUMENTS)
    for name in ('0123456789-abcdefghijklmnopqrstuvwxyz'):gmatch('.') do
      if
        copied[
          table.concat(vim.fn.getreg(name, 1, true) --[[@as string[] ]], '\n')
        ]
      then
        vim.fn.setreg(name, {})
      end
    end
  end,
})

--- The registers that hold this text are emptied when Neovim ends.
---@param text string
function M.forget_on_exit(text)
  copied[text] = true
end

--- The same for all that is yanked or deleted in a buffer.
---@param buffer integer
function M.watch_yanks(buffer)
  vim.api.nvim_create_autocmd('TextYankPost', {
    group = group,
    buffer = buffer,
    callback = function()
      M.forget_on_exit(table.concat(vim.v.event.regcontents --[[@as string[] ]], '\n'))
    end,
  })
end

--- As vim.ui.input, but it leaves nothing in the history.
---@param options { prompt: string, default?: string }
---@param on_text fun(text: string?)
function M.input(options, on_text)
  local before = vim.fn.histnr('input')
  vim.ui.input(options, function(text)
    -- A line that was given up with Escape is recorded too.
    if vim.fn.histnr('input') ~= before then
      vim.fn.histdel('input', -1)
    end
    on_text(text)
  end)
end

return M
