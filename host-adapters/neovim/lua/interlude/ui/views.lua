-- What the prompt window says and offers for a link, a wait and a workspace's entry.
local answers = require('interlude.answers')
local config = require('interlude.config')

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

--- With `remote`, to open is to copy, unless the config file names an opener. So that key stays, but
--- is not offered.
---@param link interlude.Link
---@param open interlude.Key
---@param copy interlude.Key
---@return interlude.Key[]
local function open_and_copy(link, open, copy)
  open.unlisted = config.get().remote
  return link.copyFirst and { copy } or { open, copy }
end

--- It answers nothing, so the user stays in the window.
---@param code? string
---@return interlude.Key[]
local function code_keys(code)
  if not code then
    return {}
  end
  local function copy()
    require('interlude.browser').copy_code(code)
  end
  return { { lhs = 'Y', label = 'copy code', action = copy } }
end

--- Who asks, who waits, and what went wrong last time.
---@param page interlude.Page
---@param interaction interlude.Interaction
---@param headline? interlude.Chunk[]
function M.add_heading(page, interaction, headline)
  page:add(headline or { { interaction.headline, 'InterludeTitle' } })
  for _, caller in ipairs(interaction.callers) do
    page:add({ { 'For a call by ', 'InterludeMuted' }, { caller } })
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
  if interaction.kind == 'signIn' or interaction.kind == 'trust' then
    -- These words are Interlude's own.
    page:add({ { interaction.message } })
    return
  elseif interaction.kind == 'link' then
    page:add({ { 'The server says:', 'InterludeMuted' } })
  end
  page:quote(interaction.message)
end

--- A key that answers, and so ends the user's visit to the window.
---@param window interlude.View.Window
---@param interaction interlude.Interaction
---@param lhs string
---@param label string
---@param choice string
---@return interlude.Key
local function answer_key(window, interaction, lhs, label, choice)
  return {
    lhs = lhs,
    label = label,
    is_yes = choice == 'open' or choice == 'copy' or choice == 'trust',
    action = function()
      window.leave()
      if choice == 'copy' or choice == 'paste' then
        answers[choice](interaction)
      else
        answers.choose(interaction, choice)
      end
    end,
  }
end

--- The two ways to say no, which every question has.
---@param window interlude.View.Window
---@param interaction interlude.Interaction
---@return interlude.Key[]
function M.refusals(window, interaction)
  -- In a form, a habitual `dw` or `n` must not throw the answers away.
  local is_form = interaction.kind == 'form'
  return {
    answer_key(window, interaction, is_form and 'D' or 'd', 'decline', 'decline'),
    answer_key(window, interaction, is_form and 'N' or 'n', 'not now', 'dismiss'),
  }
end

---@param page interlude.Page
---@param interaction interlude.Interaction
---@param window interlude.View.Window
---@return interlude.View
function M.consent(page, interaction, window)
  local link = assert(interaction.link, 'a consent has a link')
  M.add_heading(page, interaction)
  if link.origin then
    page:add({ { link.origin } })
  end
  page:gap()
  local lead = { 'Site  ', 'InterludeMuted' }
  page:add(single_out_domain(link.host, link), { lead = lead, verbatim = true })
  for _, warning in ipairs(link.warnings) do
    add_warning(page, warning.message, warning.strong)
  end
  lead = { 'Link  ', 'InterludeMuted' }
  page:add(single_out_domain(link.url, link, 'InterludeLink'), { lead = lead, verbatim = true })
  local must_see = #page.rows
  add_code(page, link.deviceCode)
  M.add_message(page, interaction)

  local open = answer_key(window, interaction, 'o', 'open', 'open')
  local copy = answer_key(window, interaction, 'y', 'copy, to open it myself', 'copy')
  local keys = open_and_copy(link, open, copy)
  vim.list_extend(keys, code_keys(link.deviceCode))
  return {
    keys = vim.list_extend(keys, M.refusals(window, interaction)),
    invitation = 'answer',
    must_see = must_see,
  }
end

---@param progress { fraction?: number, message?: string }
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
function M.wait(page, interaction, window)
  local link = assert(interaction.link, 'a wait has a link')
  M.add_heading(page, interaction, {
    { ('"%s" is waiting for you at '):format(interaction.server), 'InterludeTitle' },
    { link.domain, 'InterludeDomain' },
  })
  if interaction.progress and next(interaction.progress) then
    page:add(progress_of(interaction.progress))
  end
  add_code(page, link.deviceCode)

  local reopen = answer_key(window, interaction, 'o', 'reopen', 'reopen')
  local copy = answer_key(window, interaction, 'y', 'copy', 'copy')
  local keys = open_and_copy(link, reopen, copy)
  table.insert(keys, answer_key(window, interaction, 'r', 'retry', 'retry'))
  vim.list_extend(keys, code_keys(link.deviceCode))
  if link.takesPaste then
    table.insert(keys, answer_key(window, interaction, 'p', 'paste address', 'paste'))
    page:add({
      { 'If the browser ends on a page that does not load, copy its address and run ' },
      { ':Interlude paste', 'InterludeKey' },
    })
  end
  table.insert(keys, answer_key(window, interaction, 'c', 'cancel', 'cancel'))
  if interaction.kind ~= 'signIn' then
    M.add_message(page, interaction)
  end
  local only_copies = link.copyFirst or reopen.unlisted
  local invitation = only_copies and 'retry, copy or cancel' or 'retry, reopen or cancel'
  return { keys = keys, invitation = invitation }
end

---@param page interlude.Page
---@param interaction interlude.Interaction
---@param window interlude.View.Window
---@return interlude.View
function M.trust(page, interaction, window)
  local trust = assert(interaction.trust, 'a question of trust has an entry')
  M.add_heading(page, interaction)
  page:gap()
  page:add({ { trust.file, 'InterludeLink' } }, { verbatim = true })
  page:quote(trust.entry, true)
  local must_see = #page.rows
  M.add_message(page, interaction)
  local keys = { answer_key(window, interaction, 't', 'trust', 'trust') }
  return {
    keys = vim.list_extend(keys, M.refusals(window, interaction)),
    invitation = 'answer',
    must_see = must_see,
  }
end

return M
