-- The highlight groups, defined when this module loads. A user's or colour scheme's own win.
local links = {
  InterludeNormal = 'NormalFloat',
  InterludeBorder = 'FloatBorder',
  InterludeTitle = 'Title',
  InterludeKey = 'Special',
  InterludeMuted = 'Comment',
  InterludeDomain = 'Search',
  InterludeCode = 'IncSearch',
  InterludeLink = 'Identifier',
  InterludeValue = 'String',
  InterludeOk = 'DiagnosticOk',
  InterludeProgress = 'DiagnosticInfo',
  InterludeWarning = 'DiagnosticWarn',
  InterludeError = 'DiagnosticError',
  InterludeDanger = 'Error',
}

-- A default link outlives `:highlight clear`, so there is no need to follow ColorScheme.
for group, link in pairs(links) do
  vim.api.nvim_set_hl(0, group, { link = link, default = true })
end

return { namespace = vim.api.nvim_create_namespace('interlude') }
