-- Forwards what the user chose for an interaction.
local backend = require('interlude.backend')
local state = require('interlude.state')

local M = {}

---@param interaction interlude.Interaction
---@param choice 'open'|'trust'|'decline'|'dismiss'|'retry'|'reopen'|'cancel'
function M.choose(interaction, choice)
  backend.perform('interlude/answer', { id = interaction.id, choice = choice })
end

--- "Not now" to a question, or the end of a wait.
---@param interaction interlude.Interaction
function M.give_up(interaction)
  M.choose(interaction, interaction.state == 'asking' and 'dismiss' or 'cancel')
end

--- While the question stands this is a yes, so the link is copied once the backend has taken it.
---@param interaction interlude.Interaction
function M.copy(interaction)
  local function copy()
    require('interlude.browser').copy(interaction.link.url)
  end
  if interaction.state == 'asking' then
    backend.perform('interlude/answer', { id = interaction.id, choice = 'copy' }, copy)
  else
    copy()
  end
end

--- Finishes a sign-in whose browser could not reach this machine.
---@param interaction interlude.Interaction
function M.paste(interaction)
  require('interlude.private').input(
    { prompt = 'Address at which the browser stopped: ' },
    function(address)
      if not address or address == '' then
        return
      end
      local answer = { id = interaction.id, choice = 'paste', address = vim.trim(address) }
      backend.request('interlude/answer', answer, function(err)
        -- The prompt window already says why an address did not fit.
        local current = state.interactions[interaction.id]
        if err and not (current and current.problem == err.message) then
          require('interlude.ui.message').error(err.message)
        end
      end)
    end
  )
end

return M
