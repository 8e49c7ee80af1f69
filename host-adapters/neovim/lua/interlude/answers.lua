-- Forwards what the user chose for an interaction.
local backend = require('interlude.backend')
local state = require('interlude.state')

local M = {}

--- While the question stands this is a yes, so the link is copied once the backend has taken it.
---@param interaction interlude.Interaction
local function copy_link(interaction)
  local function copy()
    require('interlude.browser').copy(interaction.link.url)
  end
  if M.offered(interaction, 'copy').isYes then
    backend.perform('interlude/answer', { id = interaction.id, choice = 'copy' }, copy)
  else
    copy()
  end
end

--- Finishes a sign-in whose browser could not reach this machine.
---@param interaction interlude.Interaction
local function paste(interaction)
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

---@param interaction interlude.Interaction
---@param choice string
---@return interlude.Action?
function M.offered(interaction, choice)
  return vim.iter(interaction.actions):find(function(action)
    return action.choice == choice
  end)
end

---@param interaction interlude.Interaction
---@param choice string One of its actions'.
function M.choose(interaction, choice)
  if choice == 'copy' then
    copy_link(interaction)
  elseif choice == 'copyCode' then
    require('interlude.browser').copy_code(interaction.link.deviceCode)
  elseif choice == 'paste' then
    paste(interaction)
  else
    backend.perform('interlude/answer', { id = interaction.id, choice = choice })
  end
end

--- "Not now" to a question, or the end of a wait.
---@param interaction interlude.Interaction
function M.give_up(interaction)
  M.choose(interaction, M.offered(interaction, 'cancel') and 'cancel' or 'dismiss')
end

return M
