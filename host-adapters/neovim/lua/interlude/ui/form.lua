-- A form in the prompt window: fill it in, review it, send it. The backend checks the values.
local backend = require('interlude.backend')
local json = require('interlude.json')
local views = require('interlude.ui.views')

---@class interlude.Form
---@field private interaction interlude.Interaction
---@field private values table<string, interlude.Value>
---@field private problems table<string, string>
---@field private reviewing boolean
---@field private jump boolean Move the cursor to the first field that needs it.
---@field private window interlude.View.Window
local Form = {}
Form.__index = Form

---@alias interlude.Form.Target { field: interlude.Field, option: string? }

-- Of one length, so that it gives nothing away.
local MASK = '••••••••'

---@param interaction interlude.Interaction
---@param window interlude.View.Window
---@return interlude.Form
function Form.new(interaction, window)
  local values = {}
  for _, field in ipairs(interaction.fields) do
    values[field.name] = vim.deepcopy(field.default --[[@as any]])
    if field.kind == 'boolean' and field.required and field.default == nil then
      values[field.name] = false
    end
  end
  return setmetatable({
    interaction = interaction,
    window = window,
    values = values,
    problems = {},
    reviewing = false,
    jump = true,
  }, Form)
end

---@param field interlude.Field
---@param value? interlude.Value
---@return interlude.Chunk
local function describe(field, value)
  if value == nil or value == '' or vim.deep_equal(value, {}) then
    return { '(empty)', 'InterludeMuted' }
  elseif field.secret then
    return { MASK, 'InterludeValue' }
  elseif type(value) == 'boolean' then
    return { value and 'yes' or 'no', 'InterludeValue' }
  end
  local labels = {}
  for _, chosen in ipairs(type(value) == 'table' and value or { value }) do
    local option = vim.iter(field.options or {}):find(function(candidate)
      return candidate.value == chosen
    end)
    table.insert(labels, option and option.label or chosen)
  end
  return { table.concat(labels, ', '), 'InterludeValue' }
end

---@private
---@param field interlude.Field
---@param value? interlude.Value
function Form:set(field, value)
  self.values[field.name] = value
  self.problems[field.name] = nil
  -- A picker may answer late, and what is sent must be what was reviewed.
  self.reviewing = false
  self.window.redraw()
end

---@private
---@param field interlude.Field
---@return string[]
function Form:ticked(field)
  local value = self.values[field.name]
  return type(value) == 'table' and value or {}
end

---@private
---@param field interlude.Field
---@param toggled string
function Form:toggle(field, toggled)
  local ticked = {}
  for _, option in ipairs(field.options) do
    if vim.list_contains(self:ticked(field), option.value) ~= (option.value == toggled) then
      table.insert(ticked, option.value)
    end
  end
  self:set(field, ticked)
end

---@private
---@param target? interlude.Form.Target
function Form:edit(target)
  if not target then
    return
  end
  local field = target.field
  local value = self.values[field.name]
  ---@param entered? string Nothing, if the user backed out.
  local function take(entered)
    if entered then
      self:set(field, entered)
    end
  end

  if field.kind == 'choices' then
    if target.option then
      self:toggle(field, target.option)
    end
  elseif field.kind == 'boolean' then
    self:set(field, not value)
  elseif field.kind == 'choice' then
    require('interlude.ui.pick').one(field.label, field.options, function(option)
      return option.label
    end, function(option)
      take(option.value)
    end)
  elseif field.secret then
    -- vim.ui.input cannot mask.
    local ok, secret = pcall(vim.fn.inputsecret, { prompt = field.label .. ': ', cancelreturn = 0 })
    take(ok and type(secret) == 'string' and secret or nil)
  else
    require('interlude.private').input({
      prompt = field.label .. ': ',
      default = value --[[@as string?]],
    }, take)
  end
end

---@private
function Form:review()
  local checked = vim.deepcopy(self.values)
  local params = { id = self.interaction.id, values = json.as_object(checked) }
  backend.perform('interlude/checkForm', params, function(result)
    self.problems = result.problems
    self.reviewing = next(result.problems) == nil and vim.deep_equal(checked, self.values)
    self.jump = true
    self.window.redraw()
  end)
end

---@private
function Form:send()
  self.window.leave()
  local values = json.as_object(self.values)
  backend.perform(
    'interlude/answer',
    { id = self.interaction.id, choice = 'submit', values = values }
  )
end

---@private
---@param page interlude.Page
---@param field interlude.Field
function Form:add_field(page, field)
  local style = { lead = { '  ' }, target = { field = field } }
  local value = field.kind == 'choices' and { '' } or describe(field, self.values[field.name])
  local star = { field.required and '*' or '', 'InterludeWarning' }
  page:add({ { field.label }, star, { ': ' }, value }, { target = style.target })

  local help = vim.tbl_filter(function(text)
    return text ~= ''
  end, { field.description, field.hint })
  if #help > 0 then
    page:add({ { table.concat(help, ' · '), 'InterludeMuted' } }, style)
  end
  for _, option in ipairs(field.kind == 'choices' and field.options or {}) do
    local is_ticked = vim.list_contains(self:ticked(field), option.value)
    page:add({ { option.label, is_ticked and 'InterludeValue' or nil } }, {
      lead = { is_ticked and '  [x] ' or '  [ ] ' },
      target = { field = field, option = option.value },
    })
  end
  if self.problems[field.name] then
    style.lead = { '  ! ', 'InterludeError' }
    page:add({ { self.problems[field.name], 'InterludeError' } }, style)
  end
end

---@private
---@param page interlude.Page
---@return interlude.View
function Form:editing_view(page)
  local first, first_wrong
  for _, field in ipairs(self.interaction.fields) do
    first = first or #page.rows + 1
    first_wrong = first_wrong or self.problems[field.name] and #page.rows + 1
    self:add_field(page, field)
  end
  ---@param target? interlude.Form.Target
  local function clear(target)
    if target then
      -- Leaving a field out would bring its default back.
      local field = target.field
      self:set(field, field.kind == 'choices' and {} or field.kind ~= 'boolean' and '' or nil)
    end
  end
  return {
    invitation = 'fill it in',
    cursor = first_wrong or first,
    keys = {
      {
        lhs = '<CR>',
        label = 'edit',
        action = function(target)
          self:edit(target)
        end,
      },
      { lhs = 'x', label = 'clear', action = clear },
      {
        lhs = 'r',
        label = 'review',
        is_yes = true,
        action = function()
          self:review()
        end,
      },
    },
  }
end

---@private
---@param page interlude.Page
---@return interlude.View
function Form:reviewing_view(page)
  local submit = assert(require('interlude.answers').offered(self.interaction, 'submit'))
  page:add({ { submit.label .. ' these answers?', 'InterludeTitle' } })
  for _, field in ipairs(self.interaction.fields) do
    local value = describe(field, self.values[field.name])
    page:add({ { field.label .. ': ' }, value }, { lead = { '  ' } })
  end
  local keys = views.keys_for(submit, function()
    self:send()
  end)
  local function edit()
    self.reviewing, self.jump = false, true
    self.window.redraw()
  end
  table.insert(keys, { lhs = 'e', label = 'edit', action = edit })
  return { invitation = 'send it', cursor = 1, keys = keys }
end

---@param page interlude.Page
---@param interaction interlude.Interaction
---@param focused boolean
---@return interlude.View
function Form:view(page, interaction, focused)
  views.add_heading(page, interaction)
  views.add_message(page, interaction)
  local must_see = #page.rows
  page:gap()
  local view = self.reviewing and self:reviewing_view(page) or self:editing_view(page)
  view.must_see = must_see
  for _, key in ipairs(views.answer_keys(interaction, self.window)) do
    -- A habitual `dw` or `n` must not throw the answers away.
    key.lhs = key.lhs:upper()
    table.insert(view.keys, key)
  end
  if self.jump and focused then
    self.jump = false
  else
    view.cursor = nil
  end
  return view
end

return Form
