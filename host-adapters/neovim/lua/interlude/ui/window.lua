-- Buffers and windows that do not belong to a file.
local Page = require('interlude.ui.page')

local M = {}

local MAX_FLOAT_WIDTH = 78
local SIDE_BY_SIDE_COLUMNS = 160

--- Nothing in such a buffer is run, saved or swapped out.
---@param name? string
---@return integer buffer
function M.scratch(name)
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.bo[buffer].modeline = false
  vim.bo[buffer].undolevels = -1
  vim.bo[buffer].undofile = false
  vim.bo[buffer].bufhidden = 'wipe'
  if name then
    name = 'interlude://' .. Page.printable(name)
    -- A restored session brings back the names of our buffers, with nothing in them.
    for _, other in ipairs(vim.api.nvim_list_bufs()) do
      if vim.api.nvim_buf_get_name(other) == name then
        vim.api.nvim_buf_delete(other, { force = true })
      end
    end
    vim.api.nvim_buf_set_name(buffer, name)
  end
  return buffer
end

--- Sets options for as long as the window shows its present buffer.
---@param window integer
---@param options table<string, any>
function M.set_options(window, options)
  for name, value in pairs(options) do
    vim.wo[window][0][name] = value
  end
end

--- Puts a title and key hints above a split.
---@param window integer
---@param title string
---@param hints interlude.Chunk[]
function M.set_bar(window, title, hints)
  ---@param chunk interlude.Chunk
  ---@return string
  local function format(chunk)
    -- A winbar evaluates whatever follows a percent sign.
    return ('%%#%s#%s'):format(chunk[2], (Page.printable(chunk[1]):gsub('%%', '%%%%')))
  end
  local left = format({ title, 'InterludeTitle' })
  local right = table.concat(vim.tbl_map(format, hints))
  M.set_options(window, { winbar = (' %%<%s%%*%%=  %s '):format(left, right) })
end

--- Shows a buffer in the split that is kept for `role`. The cursor stays where it is.
---@param role string
---@param buffer integer
---@return integer window
function M.split(role, buffer)
  vim.b[buffer].interlude_role = role
  for _, window in ipairs(vim.api.nvim_tabpage_list_wins(0)) do
    local shown = vim.api.nvim_win_get_buf(window)
    if vim.b[shown].interlude_role == role then
      vim.api.nvim_win_set_buf(window, buffer)
      return window
    end
  end
  local side = vim.o.columns >= SIDE_BY_SIDE_COLUMNS and 'right' or 'below'
  return vim.api.nvim_open_win(buffer, false, { split = side, win = -1 })
end

--- Closes the current split, or leaves its buffer if it is the last.
function M.close_current()
  if not pcall(vim.api.nvim_win_close, 0, true) then
    vim.cmd('enew!')
  end
end

---@return integer
function M.float_width()
  return math.max(math.min(MAX_FLOAT_WIDTH, vim.o.columns - 2), 10)
end

--- The screen rows that a float may cover: not the tab line, status line or command line.
---@return integer top Counted from 0.
---@return integer bottom One past the last.
function M.float_rows()
  local has_tabline = vim.o.showtabline == 2
    or (vim.o.showtabline == 1 and vim.fn.tabpagenr('$') > 1)
  return has_tabline and 1 or 0, vim.o.lines - vim.o.cmdheight - 1
end

--- Text for a float's title or footer, which would otherwise get the editor's background.
---@param chunks interlude.Chunk[]
---@return table[]
function M.on_border(chunks)
  local space = { ' ', 'InterludeBorder' }
  local framed = vim.tbl_map(function(chunk)
    return { chunk[1], { 'InterludeBorder', chunk[2] } }
  end, chunks)
  return vim.list_extend(vim.list_extend({ space }, framed), { space })
end

--- Opens a float that neither takes the cursor nor lies on the way of CTRL-W w.
---@param buffer integer
---@param placement vim.api.keyset.win_config
---@return integer window
function M.float(buffer, placement)
  -- The keys are named in the border, so there must be one.
  local has_own_border = not vim.list_contains({ '', 'none', 'shadow' }, vim.o.winborder)
  local window = vim.api.nvim_open_win(
    buffer,
    false,
    vim.tbl_extend('keep', placement, {
      style = 'minimal',
      border = not has_own_border and 'rounded' or nil,
      focusable = false,
      mouse = true,
      noautocmd = true,
      -- Under pickers and input boxes, which a form opens.
      zindex = 45,
    })
  )
  M.set_options(window, {
    wrap = false,
    foldenable = false,
    scrolloff = 0,
    winfixbuf = true,
    winhighlight = 'NormalFloat:InterludeNormal,FloatBorder:InterludeBorder',
  })
  return window
end

--- Runs `action` now, or once the command-line window, which locks all others, has closed.
---@param action fun()
function M.when_unlocked(action)
  if vim.fn.getcmdwintype() == '' then
    action()
    return
  end
  vim.api.nvim_create_autocmd('CmdwinLeave', {
    once = true,
    callback = function()
      vim.schedule(action)
    end,
  })
end

return M
