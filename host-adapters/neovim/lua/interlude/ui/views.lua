-- How the prompt window draws a link, a wait and a workspace's entry.
local answers = require('interlude.answers')

local M = {}

---@class interlude.View
---@field keys interlude.Key[]
---@field invitation string Completes ":Interlude to ...".
---@field must_see? integer The last row that has to be on screen before a yes.
---@field cursor? integer The row to move to.

---@class interlude.View.Window What a view can ask of the window that shows it.
---@field leave fun() Gives the cursor back to where it came from.
---@field redraw fun()

local BAR_CELLS = 20

--- A link or host, with the registrable domain singled out.
---@param text string
---@param link interlude.Link
---@param group? string
---@return interlude.Chunk[]
local function single_out_domain(text, link, group)
  local _, scheme_end = text:find('^%a+://')
  local _, host_end = text:find(link.host, (scheme_end or 0) + 1, true)
  local start = link.host:find(vim.pesc(link.domain) .. '%.?$')
  if not host_end or not start then
    return { { text, group } }
  end
  start = host_end - #link.host + start
  return {
    { text:sub(1, start - 1), group },
    { link.domain, 'InterludeDomain' },
    { text:sub(start + #link.domain), group },
  }
end

---@param page interlude.Page
---@param text string
---@param strong boolean
local function add_warning(page, text, strong)
  local group = strong and 'InterludeDanger' or 'InterludeWarning'
  page:add({ { text, group } }, { lead = { strong and '!! ' or '! ', group } })
end

--- A terminal has one size of type, so a device code is spaced out on a band of three rows.
---@param page interlude.Page
---@param code? string
local function add_code(page, code)
  if not code then
    return
  end
  page:gap()
  page:add({
    { 'Code  ', 'InterludeMuted' },
    { code },
    { '  to enter on the page', 'InterludeMuted' },
  })
  local spaced = ('    %s    '):format(table.concat(vim.fn.split(code, [[\zs]]), '  '))
  local lead, width = { '      ' }, vim.api.nvim_strwidth(spaced)
  if #lead[1] + width <= page.width then
    for _, row in ipairs({ (' '):rep(width), spaced, (' '):rep(width) }) do
      page:add({ { row, 'InterludeCode' } }, { lead = lead, verbatim = true })
    end
  end
end

---@param page interlude.Page
---@param interaction interlude.Interaction
function M.add_heading(page, interaction)
  page:add({ { interaction.title, 'InterludeTitle' } })
  for _, note in ipairs(interaction.notes) do
    page:add({ { note } })
  end
  if interaction.problem then
    add_warning(page, interaction.problem, false)
  end
end

---@param page interlude.Page
---@param interaction interlude.Interaction
function M.add_message(page, interaction)
  if interaction.message == '' then
    return
  end
  page:gap()
  if interaction.attribution then
    page:add({ { interaction.attribution, 'InterludeMuted' } })
    page:quote(interaction.message)
  else
    page:add({ { interaction.message } })
  end
end

---@param action interlude.Action
---@param perform fun()
---@return interlude.Key[]
function M.keys_for(action, perform)
  local keys = {}
  for lhs in action.keys:gmatch('.') do
    local key = { lhs = lhs, label = action.label:lower(), is_yes = action.isYes, action = perform }
    key.unlisted = #keys > 0
    table.insert(keys, key)
  end
  return keys
end

--- The keys of all its actions but a form's `submit`.
---@param interaction interlude.Interaction
---@param window interlude.View.Window
---@return interlude.Key[]
function M.answer_keys(interaction, window)
  local keys = {}
  for _, action in ipairs(interaction.actions) do
    local function perform()
      -- Copying the code answers nothing, so the user stays.
      if action.choice ~= 'copyCode' then
        window.leave()
      end
      answers.choose(interaction, action.choice)
    end
    vim.list_extend(keys, action.choice ~= 'submit' and M.keys_for(action, perform) or {})
  end
  return keys
end

---@param page interlude.Page
---@param link interlude.Link
local function add_link(page, link)
  page:gap()
  local lead = { 'Site  ', 'InterludeMuted' }
  page:add(single_out_domain(link.host, link), { lead = lead, verbatim = true })
  for _, warning in ipairs(link.warnings) do
    add_warning(page, warning.message, warning.strong)
  end
  lead = { 'Link  ', 'InterludeMuted' }
  page:add(single_out_domain(link.url, link, 'InterludeLink'), { lead = lead, verbatim = true })
end

---@param progress interlude.Progress
---@return interlude.Chunk[]
local function progress_of(progress)
  if not progress.fraction then
    return { { progress.message or '' } }
  end
  local done = math.floor(math.max(0, math.min(1, progress.fraction)) * BAR_CELLS)
  return {
    { ('━'):rep(done), 'InterludeProgress' },
    { ('─'):rep(BAR_CELLS - done), 'InterludeMuted' },
    { (' %d%%  %s'):format(progress.fraction * 100, progress.message or '') },
  }
end

---@param page interlude.Page
---@param interaction interlude.Interaction
---@param window interlude.View.Window
---@return interlude.View
function M.draw(page, interaction, window)
  local view = { keys = M.answer_keys(interaction, window), invitation = 'answer' }
  M.add_heading(page, interaction)
  if interaction.state ~= 'asking' then
    local first, last = interaction.actions[1], interaction.actions[#interaction.actions]
    view.invitation = ('%s or %s'):format(first.label, last.label):lower()
    if interaction.progress then
      page:add(progress_of(interaction.progress))
    end
  elseif interaction.link then
    add_link(page, interaction.link)
    view.must_see = #page.rows
  elseif interaction.trust then
    page:gap()
    page:add({ { interaction.trust.file, 'InterludeLink' } }, { verbatim = true })
    page:quote(interaction.trust.entry, true)
    view.must_see = #page.rows
  end
  add_code(page, interaction.link and interaction.link.deviceCode)
  M.add_message(page, interaction)
  return view
end

return M
