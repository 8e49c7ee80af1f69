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

---@class interlude.Interaction
---@field id integer
---@field server string
---@field kind 'link'|'signIn'|'form'|'trust'
---@field state 'queued'|'asking'|'opening'|'waiting'|'completed'|'declined'|'withdrawn'|'expired'|'unavailable'
---@field attention integer Zero while it is being put to the user somewhere else.
---@field headline string
---@field title string
---@field notes string[]
---@field callers string[]
---@field problem? string
---@field attribution? string There if the message is the server's own.
---@field message string
---@field lines string[]
---@field actions interlude.Action[]
---@field link? interlude.Link
---@field progress? interlude.Progress
---@field fields? interlude.Field[]
---@field trust? interlude.Trust

---@class interlude.Action
---@field choice 'open'|'copy'|'copyCode'|'submit'|'trust'|'decline'|'dismiss'|'retry'|'reopen'|'paste'|'cancel'
---@field label string
---@field keys string Each character picks it, and the first is shown.
---@field isYes boolean

---@class interlude.Link
---@field url string
---@field host string
---@field domain string
---@field warnings interlude.Warning[]
---@field deviceCode? string

---@class interlude.Warning
---@field rule string
---@field message string
---@field strong boolean

---@class interlude.Progress
---@field fraction? number
---@field message? string

---@class interlude.Trust
---@field file string
---@field entry string

---@alias interlude.Value string|boolean|string[]

---@class interlude.Field
---@field name string Exact.
---@field label string
---@field description string
---@field hint string
---@field kind 'text'|'number'|'integer'|'boolean'|'choice'|'choices'|'json'
---@field required boolean
---@field secret boolean
---@field options? interlude.Option[]
---@field default? interlude.Value Exact.

---@class interlude.Option
---@field value string Exact.
---@field label string

---@class interlude.CheckedForm
---@field problems table<string,string>
---@field json string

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
---@field actions ('start'|'restart'|'stop'|'signIn'|'signOut'|'forgetInputs'|'remove')[]

---@class interlude.Log
---@field lines string[]

---@class interlude.Importable
---@field sources interlude.ImportSource[]

---@class interlude.ImportSource
---@field tool string
---@field file string
---@field servers string[]

---@class interlude.Approvals
---@field approvals interlude.Approval[]

---@class interlude.Approval
---@field file string
---@field server string

---@class interlude.Demo
---@field server string
---@field tool string

---@alias interlude.ItemKind 'tools'|'resources'|'prompts'

---@class interlude.Catalog
---@field items interlude.Item[]

---@class interlude.Item
---@field name string Exact: a tool's or prompt's name, or a resource's URI or URI template.
---@field label string
---@field description string
---@field schema string Exact: the JSON Schema of its arguments.
---@field fields interlude.Field[]
---@field template string

---@class interlude.Rendering
---@field parts interlude.Part[] The server's, to be drawn as plain text.
---@field json string Exact.
---@field problem? string

---@class interlude.Part
---@field format 'txt'|'json'|'png'|'jpg'|'gif'|'webp'
---@field text string
---@field base64? string

---@class interlude.History
---@field entries interlude.HistoryEntry[]

---@class interlude.HistoryEntry
---@field time integer
---@field server string
---@field name string
---@field detail string
---@field result? integer

---@class interlude.TextOutcome
---@field result? string Exact.
---@field indented? string
---@field error? string Exact.
---@field message? string
---@field decodable? string

---@class interlude.ServerNotification
---@field server string
---@field method string
---@field params string Exact.
