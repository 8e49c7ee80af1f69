---@meta
-- The backend's messages, as docs/protocol.md gives them. Their text is safe to show, except where
-- it is marked exact.

---@class interlude.Error
---@field code integer
---@field message string
---@field data? any Interlude's own failures have the code -32803 and `data.reason`.

---@alias interlude.Callback fun(err: interlude.Error?, result: any)

---@class interlude.Handle
---@field cancel fun() Ends the request with the error -32800, unless it has ended.

---@alias interlude.InteractionState
---| 'queued' | 'asking' | 'opening' | 'waiting'
---| 'completed' | 'declined' | 'withdrawn' | 'expired' | 'unavailable'

---@class interlude.Interaction
---@field id integer
---@field server string
---@field kind 'link'|'signIn'|'form'|'trust'
---@field state interlude.InteractionState
---@field attention integer Zero while it is being put to the user somewhere else.
---@field headline string
---@field callers string[]
---@field problem? string
---@field message string
---@field link? interlude.Link
---@field progress? { fraction?: number, message?: string }
---@field fields? interlude.Field[]
---@field trust? { file: string, entry: string }

---@class interlude.Link
---@field url string
---@field host string
---@field domain string
---@field warnings { rule: string, message: string, strong: boolean }[]
---@field origin? string A sentence that says how a caught link came.
---@field deviceCode? string
---@field takesPaste? boolean
---@field copyFirst? boolean No browser opens from here.

---@alias interlude.Value string|boolean|string[]

---@class interlude.Field
---@field name string Exact.
---@field label string
---@field description string
---@field hint string
---@field kind 'text'|'number'|'integer'|'boolean'|'choice'|'choices'|'json'
---@field required boolean
---@field secret boolean
---@field options? { value: string, label: string }[] Each value is exact.
---@field default? interlude.Value Exact.

---@class interlude.Servers
---@field userFile string
---@field problems string[]
---@field servers interlude.Server[]

---@class interlude.Server
---@field name string Exact.
---@field label string
---@field summary string
---@field file string
---@field scope 'user'|'workspace'|'builtIn'
---@field remote boolean
---@field state 'stopped'|'starting'|'running'|'failed'|'disabled'|'untrusted'
---@field revision? string
---@field signIn? 'signedOut'|'signingIn'|'signedIn'
---@field error? string

---@alias interlude.ItemKind 'tools'|'resources'|'prompts'

---@class interlude.Item
---@field name string Exact: a tool's or prompt's name, or a resource's URI.
---@field label string
---@field description string
---@field schema string Exact: the JSON Schema of its arguments.
---@field fields interlude.Field[]
---@field template string
