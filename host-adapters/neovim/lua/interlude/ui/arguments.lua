-- A buffer in which to write a call's arguments as JSON, with the schema's help beside them.
local Page = require('interlude.ui.page')
local highlights = require('interlude.ui.highlights')
local json = require('interlude.json')
local keys = require('interlude.ui.keys')
local window = require('interlude.ui.window')

local M = {}

local diagnostics = vim.api.nvim_create_namespace('interlude.arguments')
local group = vim.api.nvim_create_augroup('interlude.arguments', {})

local COMMENT = { '  // ', 'InterludeMuted' }

---@param field interlude.Field
---@return string
local function help_for(field)
  local options = vim.tbl_map(function(option)
    return vim.json.encode(option.value)
  end, field.options or {})
  local facts = vim.tbl_filter(function(fact)
    return fact ~= ''
  end, {
    field.description,
    field.required and 'required' or 'optional',
    #options > 0 and table.concat(options, ' | ') or field.hint,
  })
  return table.concat(facts, ' · ')
end

--- The help looks like comments, but is virtual text and so is never sent. A field's stands above
--- its line, or at the end if it has none.
---@param buffer integer
---@param item interlude.Item
local function draw_help(buffer, item)
  local shown = vim.fn.getwininfo(vim.fn.win_findbuf(buffer)[1])[1]
  local lines = vim.api.nvim_buf_get_lines(buffer, 0, -1, true)
  ---@type table<integer, interlude.Page>
  local pages = {}
  ---@param above integer
  ---@param text string
  local function add(above, text)
    -- Lines above the first would be scrolled out of sight.
    local below = math.max(above - 1, 1)
    pages[below] = pages[below] or Page.new(shown.width - shown.textoff, '')
    pages[below]:add({ { text, 'InterludeMuted' } }, { lead = COMMENT, hang = COMMENT })
  end

  for line in vim.gsplit(item.description, '\n', { trimempty = true }) do
    add(1, line)
  end
  for _, field in ipairs(item.fields) do
    local key = vim.json.encode(field.name) .. ':'
    local row = vim.iter(ipairs(lines)):find(function(_, line)
      return vim.startswith(vim.trim(line), key)
    end)
    add(row or #lines, row and help_for(field) or key .. ' ' .. help_for(field))
  end

  vim.api.nvim_buf_clear_namespace(buffer, highlights.namespace, 0, -1)
  for below, page in pairs(pages) do
    vim.api.nvim_buf_set_extmark(
      buffer,
      highlights.namespace,
      below - 1,
      0,
      { virt_lines = page.rows }
    )
  end
end

--- Marks the place where the text stops being JSON.
---@param buffer integer
---@param text string
---@return boolean is_json
local function mark_syntax(buffer, text)
  local _, problem = json.decode(text)
  vim.diagnostic.reset(diagnostics, buffer)
  if not problem then
    return true
  end
  local before = vim.split(text:sub(1, tonumber(problem:match('(%d+)$')) or 1), '\n')
  local why = problem:gsub(' at character %d+$', '')
  vim.diagnostic.set(diagnostics, buffer, {
    { lnum = #before - 1, col = math.max(#before[#before] - 1, 0), message = why },
  })
  require('interlude.ui.message').error(('Line %d is not valid JSON: %s'):format(#before, why))
  return false
end

--- An item keeps its buffer, and so its last arguments, until that is wiped out.
---@param name string
---@param template string
---@return integer buffer
local function buffer_for(name, template)
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    if vim.b[buffer].interlude_arguments == name then
      if vim.api.nvim_buf_is_loaded(buffer) then
        return buffer
      end
      vim.api.nvim_buf_delete(buffer, {})
    end
  end
  local buffer = window.scratch(name)
  vim.b[buffer].interlude_arguments = name
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, vim.split(vim.trim(template), '\n'))
  vim.bo[buffer].undolevels = vim.go.undolevels
  vim.bo[buffer].bufhidden = 'hide'
  vim.bo[buffer].filetype = 'json'
  vim.b[buffer].interlude_sent = vim.b[buffer].changedtick
  require('interlude.private').watch_yanks(buffer)
  return buffer
end

--- Moves the cursor to the buffer. A key sends it, not `:write`, which `:wall` and plugins that save
--- automatically would also reach.
---@param kind interlude.ItemKind
---@param title string
---@param item interlude.Item
---@param send fun(arguments: string)
function M.edit(kind, title, item, send)
  local buffer = buffer_for(kind .. '/' .. title, item.template)
  local function submit()
    local text = table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), '\n')
    if mark_syntax(buffer, text) then
      vim.b[buffer].interlude_sent = vim.b[buffer].changedtick
      send(text)
    end
  end
  local offered = {
    { lhs = '<CR>', label = 'send', action = submit },
    { lhs = 'q', label = 'close', action = window.close_current },
  }
  keys.map(buffer, offered)
  vim.api.nvim_clear_autocmds({ group = group, buffer = buffer })
  vim.api.nvim_create_autocmd({ 'TextChanged', 'TextChangedI' }, {
    group = group,
    buffer = buffer,
    callback = function()
      draw_help(buffer, item)
    end,
  })

  local shown = window.split('arguments', buffer)
  window.set_bar(shown, title, keys.hints(offered, math.huge)[1])
  window.set_options(shown, { conceallevel = 0 })
  vim.api.nvim_set_current_win(shown)
  draw_help(buffer, item)
end

--- The name of an item whose arguments are in a window, and have changed since they were sent.
---@return string?
function M.unsent()
  for _, shown in ipairs(vim.api.nvim_list_wins()) do
    local variables = vim.b[vim.api.nvim_win_get_buf(shown)]
    if variables.interlude_arguments and variables.interlude_sent ~= variables.changedtick then
      return variables.interlude_arguments:match('/(.*)')
    end
  end
end

return M
