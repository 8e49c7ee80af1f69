-- Payloads as Lua tables, read and written alike in every version of Neovim.
local M = {}

--- A member that is `null` is left out. In an array it is `vim.NIL`.
---@param text string
---@return any value
---@return string? problem
function M.decode(text)
  local ok, value = pcall(vim.json.decode, text, { luanil = { object = true } })
  if not ok then
    return nil, value
  end
  return value
end

--- Lua has one empty table, and vim.json writes it as `[]`.
---@param value any
---@return any
function M.as_object(value)
  return type(value) == 'table' and next(value) == nil and vim.empty_dict() or value
end

---@param params table A request's parameters.
---@return string
function M.encode_params(params)
  local copy = vim.tbl_extend('force', {}, params)
  copy.arguments = M.as_object(copy.arguments)
  copy._meta = M.as_object(copy._meta)
  return vim.json.encode(M.as_object(copy))
end

--- Removes the `vim.NIL` members that Neovim 0.12 leaves in a message, and 0.11 does not.
---@param value any
---@return any
function M.without_nulls(value)
  if type(value) == 'table' then
    for key, member in pairs(value) do
      value[key] = M.without_nulls(member)
    end
  elseif value == vim.NIL then
    return nil
  end
  return value
end

return M
