// Forty agents work while their editors are killed, stopped and restarted.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { startAgent } from './support/agent.mjs';
import { createHome, listenOnLoopback, startEditor, textOf, textResult } from './support/index.mjs';

const agentCount = 40;
const callsEach = 5;

/** Each call needs a yes to a link of its own before it runs. Gives how often each has run. */
async function startBank(t) {
  const runs = new Map();
  const pay = ({ arguments: { payment }, inputResponses }) => {
    if (inputResponses?.page?.action !== 'accept') {
      const params = { mode: 'url', message: `Approve ${payment}.`, url: `https://bank.example.com/${payment}` };
      return { resultType: 'input_required', inputRequests: { page: { method: 'elicitation/create', params } } };
    }
    runs.set(payment, (runs.get(payment) ?? 0) + 1);
    return { resultType: 'complete', ...textResult(`paid ${payment}`) };
  };
  const results = {
    'server/discover': () => ({ supportedVersions: ['2026-07-28'], capabilities: { tools: {} } }),
    'tools/list': () => ({ tools: [{ name: 'pay', inputSchema: { type: 'object' } }] }),
    'tools/call': pay,
  };
  const origin = await listenOnLoopback(t, async (request, response) => {
    const { id, method, params } = JSON.parse(Buffer.concat(await request.toArray()));
    const answer = results[method] ? { result: results[method](params) } : { error: { code: -32601, message: 'no' } };
    response.setHeader('content-type', 'application/json').end(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
  });
  return { runs, url: `${origin}/mcp` };
}

/** An editor whose person says yes to whatever is put to them. */
async function startWillingEditor(home) {
  const editor = await startEditor(home, { adapter: {} });
  const answer = (question) => {
    if (question.state === 'asking' && question.attention > 0) editor.answer(question, 'copy');
  };
  editor.all('interlude/interaction').forEach(answer);
  editor.handlers['interlude/interaction'] = answer;
  return editor;
}

test('every call is answered once, and none runs twice', async (t) => {
  const home = createHome(t);
  const { runs, url } = await startBank(t);
  home.writeConfig({ bank: { url } }, { waitSeconds: 20 });
  let editor = await startWillingEditor(home);
  const agents = await Promise.all(Array.from({ length: agentCount }, (_, n) => startAgent(home, { name: `agent ${n}` })));

  let isWorking = true;
  const upsets = { killed: 0, stopped: 0 };
  const upsetting = (async () => {
    while (isWorking) {
      await sleep(150);
      if (upsets.killed > upsets.stopped) {
        upsets.stopped += 1;
        editor.process.kill('SIGSTOP');
        await sleep(2000);
        editor.process.kill('SIGCONT');
      } else {
        upsets.killed += 1;
        editor.process.kill('SIGKILL');
        editor = await startWillingEditor(home);
      }
    }
  })();

  const answers = new Map();
  await Promise.all(agents.map(async (agent, n) => {
    for (let call = 0; call < callsEach; call++) {
      const payment = `${n}-${call}`;
      await sleep(25 * n + 100);
      answers.set(payment, await agent.call('bank__pay', { arguments: { payment } }));
    }
  }));
  isWorking = false;
  await upsetting;
  await sleep(1000);

  assert.ok(upsets.killed > 1 && upsets.stopped > 0, JSON.stringify(upsets));
  for (const [payment, result] of answers) {
    assert.equal(runs.get(payment) ?? 0, result.isError ? 0 : 1, `${payment}: ${textOf(result)}`);
    assert.match(textOf(result), result.isError ? /interlude inbox/ : new RegExp(`^paid ${payment}$`));
  }
  for (const agent of agents) {
    const ids = agent.received.filter(({ method }) => !method).map(({ id }) => id);
    assert.equal(ids.length, 1 + callsEach);
    assert.equal(new Set(ids).size, ids.length);
  }
  assert.ok(runs.size > answers.size / 2, `only ${runs.size} of ${answers.size} calls ran`);
  t.diagnostic(`${runs.size} of ${answers.size} calls ran; the editor was ${JSON.stringify(upsets)}`);
});
