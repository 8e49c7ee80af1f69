// A scripted model behind Anthropic's, OpenAI's and Google's APIs. It calls one tool, then says FINISHED.
import { json } from 'node:stream/consumers';

import { listenOnLoopback } from '../e2e/support/index.mjs';

// Each API gives the `tools` of a request, the `result` of a call in it, and the events that `say` a
// text or make a call.
const anthropic = {
  tools: (body) => body.tools ?? [],
  result: (body) => body.messages.flatMap(({ content }) => content).findLast(({ type }) => type === 'tool_result'),
  say: (tool, text) => [
    { type: 'message_start', message: { id: 'msg_1', type: 'message', role: 'assistant', model: 'm', content: [], usage: { input_tokens: 1, output_tokens: 1 } } },
    { type: 'content_block_start', index: 0, content_block: tool ? { type: 'tool_use', id: 'toolu_1', name: tool.name, input: {} } : { type: 'text', text: '' } },
    { type: 'content_block_delta', index: 0, delta: tool ? { type: 'input_json_delta', partial_json: '{}' } : { type: 'text_delta', text } },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: tool ? 'tool_use' : 'end_turn' }, usage: { output_tokens: 1 } },
    { type: 'message_stop' },
  ],
};

const openai = {
  tools: (body) => (body.tools ?? []).flatMap((tool) => tool.tools?.map((inner) => ({ ...inner, namespace: tool.name })) ?? tool),
  result: (body) => body.input.findLast(({ type }) => type === 'function_call_output'),
  say: (tool, text) => [
    { type: 'response.created', response: { id: 'resp_1' } },
    {
      type: 'response.output_item.done',
      item: tool
        ? { type: 'function_call', call_id: 'call_1', namespace: tool.namespace, name: tool.name, arguments: '{}' }
        : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] },
    },
    { type: 'response.completed', response: { id: 'resp_1' } },
  ],
};

const google = {
  tools: (body) => (body.tools ?? []).flatMap(({ functionDeclarations }) => functionDeclarations ?? []),
  result: (body) => body.contents.flatMap(({ parts }) => parts).findLast(({ functionResponse }) => functionResponse),
  say: (tool, text) => [
    { candidates: [{ content: { role: 'model', parts: [tool ? { functionCall: { name: tool.name, args: {} } } : { text }] }, finishReason: 'STOP' }] },
  ],
};

const apis = { '/v1/messages': anthropic, '/v1/responses': openai, ':streamGenerateContent': google };
const fullName = ({ namespace = '', name = '' }) => `${namespace} ${name}`.trim();

/** `expect(pattern)` starts a turn, in which the model calls the tool of that name if it is given one. */
export async function startModel(t) {
  let turn;
  const origin = await listenOnLoopback(t, async (request, response) => {
    const { pathname } = new URL(request.url, 'http://model');
    const api = Object.entries(apis).find(([ending]) => pathname.endsWith(ending))?.[1];
    if (!api || request.method !== 'POST') return response.writeHead(404).end();
    const body = await json(request);
    const tools = api.tools(body);
    const result = api.result(body);
    turn.heard += JSON.stringify(body);
    if (tools.length > 0) turn.tools = Object.fromEntries(tools.map((tool) => [fullName(tool), tool]));
    if (result) turn.result = JSON.stringify(result);

    response.writeHead(200, { 'content-type': 'text/event-stream' });
    const tool = !result && tools.find((one) => turn.pattern?.test(fullName(one)));
    for (const event of api.say(tool, 'FINISHED')) response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  return { origin, expect: (pattern) => (turn = { pattern, heard: '', tools: {}, result: '' }) };
}
