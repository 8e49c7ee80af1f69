-- Commands for the interactions and calls that are under way.
local answers = require('interlude.answers')
local message = require('interlude.ui.message')
local pick = require('interlude.ui.pick')
local state = require('interlude.state')

local M = {}

local NO_WAIT = 'Nothing is waiting in the browser.'

--- Acts on the only candidate, or on one that the user picks.
---@generic T: { headline?: string, label?: string }
---@param title string
---@param candidates T[]
---@param none string
---@param action fun(chosen: T)
local function with_one(title, candidates, none, action)
  if #candidates == 0 then
    message.info(none)
  elseif #candidates == 1 then
    action(candidates[1])
  else
    pick.one(title, candidates, function(candidate)
      return candidate.headline or candidate.label
    end, action)
  end
end

function M.answer()
  if not require('interlude.ui.prompt').focus() then
    message.info('Nothing is waiting for you.')
  end
end

function M.retry()
  local waits = state.waits_here()
  for _, interaction in ipairs(waits) do
    answers.choose(interaction, 'retry')
  end
  message.info(#waits == 0 and NO_WAIT or 'Trying again.')
end

function M.reopen()
  with_one('Reopen', state.waits_here(), NO_WAIT, function(interaction)
    answers.choose(interaction, answers.offered(interaction, 'reopen') and 'reopen' or 'copy')
  end)
end

function M.paste()
  local sign_ins = vim.tbl_filter(function(interaction)
    return answers.offered(interaction, 'paste') ~= nil
  end, state.waits_here())
  with_one('Finish signing in', sign_ins, 'No sign-in is waiting in the browser.', function(sign_in)
    answers.choose(sign_in, 'paste')
  end)
end

--- An interaction comes first, since giving it up also ends the calls that wait for it.
function M.cancel()
  if #state.put_here() > 0 then
    with_one('Cancel', state.put_here(), NO_WAIT, answers.give_up)
    return
  end
  with_one('Cancel', state.oldest_first(state.calls), 'Nothing is running.', function(call)
    call.cancel()
  end)
end

return M
