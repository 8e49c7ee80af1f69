// How each real agent is pointed at the scripted model. `configure` writes its own file with a stdio
// server "mail", whose tool `silent` the agent's own rules hide, and a remote one, "wiki", whose
// header takes the variable WIKI_KEY. It gives the variables that the agent needs.
import { join } from 'node:path';

const program = (name) => join(import.meta.dirname, 'node_modules/.bin', name);
const KEY = 'sk-ant-scripted-model-key';

export const claudeCode = {
  name: 'Claude Code',
  command: program('claude'),
  args: ['--print', 'go'],
  configure(home, origin, mail, url) {
    home.write('.claude.json', {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [KEY.slice(-20)] },
      mcpServers: { wiki: { type: 'http', url, headers: { 'X-Api-Key': '${WIKI_KEY}' } } },
      projects: { [home.workspace]: { hasTrustDialogAccepted: true, mcpServers: { mail: { type: 'stdio', ...mail } } } },
    });
    home.write('.claude/settings.json', { permissions: { allow: ['mcp__mail', 'mcp__wiki'], deny: ['mcp__mail__silent'] } });
    return { ANTHROPIC_BASE_URL: origin, ANTHROPIC_API_KEY: KEY, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1', ENABLE_TOOL_SEARCH: 'false' };
  },
};

export const codex = {
  name: 'Codex',
  command: program('codex'),
  args: ['exec', '--skip-git-repo-check', 'go'],
  configure(home, origin, mail, url) {
    home.write('.codex/config.toml', `model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false

[model_providers.scripted]
name = "Scripted"
base_url = "${origin}/v1"

[projects."${home.workspace}"]
trust_level = "trusted"

[mcp_servers.mail]
command = "${mail.command}"
args = ${JSON.stringify(mail.args)}
disabled_tools = ["silent"]
default_tools_approval_mode = "approve"
required = true

[mcp_servers.wiki]
url = "${url}"
bearer_token_env_var = "WIKI_KEY"
default_tools_approval_mode = "approve"
required = true

[mcp_servers.wiki.http_headers]
X-Api-Key = "hunter2"
`);
    // Within the temporary folder it would leave out the folder of its own that it puts on PATH.
    return { TMPDIR: home.env.XDG_RUNTIME_DIR };
  },
};

export const gemini = {
  name: 'Gemini CLI',
  command: program('gemini'),
  args: ['--model', 'gemini-2.5-flash', '--prompt', 'go'],
  configure(home, origin, mail, url) {
    home.write('.gemini/settings.json', {
      security: { auth: { selectedType: 'gemini-api-key' } },
      privacy: { usageStatisticsEnabled: false },
      mcpServers: {
        mail: { ...mail, trust: true, excludeTools: ['silent'] },
        wiki: { type: 'http', url, headers: { 'X-Api-Key': '$WIKI_KEY' }, trust: true },
      },
    });
    home.write('.gemini/trustedFolders.json', { [home.workspace]: 'TRUST_FOLDER' });
    return { GOOGLE_GEMINI_BASE_URL: origin, GEMINI_API_KEY: KEY };
  },
};

export const opencode = {
  name: 'opencode',
  command: program('opencode'),
  args: ['run', 'go'],
  configure(home, origin, mail, url) {
    home.write('.config/opencode/opencode.json', {
      $schema: 'https://opencode.ai/config.json',
      model: 'anthropic/scripted',
      provider: { anthropic: { options: { baseURL: `${origin}/v1`, apiKey: KEY }, models: { scripted: {} } } },
      mcp: {
        mail: { type: 'local', command: [mail.command, ...mail.args] },
        wiki: { type: 'remote', url, headers: { 'X-Api-Key': '{env:WIKI_KEY}' } },
      },
      permission: { mail_silent: 'deny' },
    });
    return { OPENCODE_DISABLE_MODELS_FETCH: '1', OPENCODE_DISABLE_AUTOUPDATE: '1', npm_config_offline: 'true', PWD: home.workspace };
  },
};
