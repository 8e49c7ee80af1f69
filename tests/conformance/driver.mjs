// The "client" that the conformance suite starts with a server's URL. It speaks no MCP and no OAuth:
// it is an editor's user, who configures the server, tries all that it offers, and says yes.
import { createHome, followLink, listenOnLoopback, startEditor } from '../e2e/support/index.mjs';

const server = 'suite';
const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? '{}');

// The suite hands this scenario its setting by convention, and not in the context.
const hasMetadataDocument = process.env.MCP_CONFORMANCE_SCENARIO === 'auth/basic-cimd';
const oauth = {
  clientId: context.client_id,
  clientSecret: context.client_secret,
  clientMetadataUrl: hasMetadataDocument ? 'https://conformance-test.local/client-metadata.json' : undefined,
};

async function playThePerson(editor, interaction) {
  if (interaction.state !== 'asking') return;
  if (interaction.kind === 'form') return editor.answer(interaction, 'submit', { values: {} });
  await editor.answer(interaction, 'copy');
  await followLink(interaction.link.url);
}

async function playTheCaller(editor) {
  const list = async (kind) => (await editor.request('interlude/catalog', { server, kind })).items;
  // A server is free to refuse a call. Only Interlude's own failures, which give a reason, end the run.
  const use = (method, params) => editor.call(server, method, params).catch((error) => error.data?.reason && Promise.reject(error));
  const blankUse = ({ name, template }) => ({ name, arguments: JSON.parse(template) });

  const tools = await list('tools');
  // One scenario wants the first tool's schema, as the editor got it, sent back to it.
  const echo = tools.find(({ name }) => name === 'json_schema_echo');
  if (echo) echo.template = `{"schema":${tools[0].schema}}`;
  for (const call of context.toolCalls ?? tools.map(blankUse)) await use('tools/call', call);
  for (const { name } of await list('resources')) await use('resources/read', { uri: name });
  for (const prompt of await list('prompts')) await use('prompts/get', blankUse(prompt));
}

const cleanUps = [];
const run = { after: (cleanUp) => cleanUps.push(cleanUp) };
const home = createHome(run);
// One scenario claims an issuer on the internet, which Interlude would ask. This proxy leads nowhere.
home.env.https_proxy = await listenOnLoopback(run, (_, response) => response.writeHead(502).end());
try {
  home.writeConfig({ [server]: { url: process.argv[2], oauth } });
  const editor = await startEditor(home, { adapter: { forms: true } });
  editor.handlers['interlude/interaction'] = (interaction) => playThePerson(editor, interaction).catch(console.error);
  await playTheCaller(editor).finally(() => editor.close());
} finally {
  for (const cleanUp of cleanUps) await cleanUp();
}
