// Runs the functions that Workbench.inExtension sends, over a socket in the test's own folder.
const { renameSync, symlinkSync } = require('node:fs');
const { createServer } = require('node:net');
const { env, pid } = require('node:process');
const vscode = require('vscode');

exports.activate = ({ subscriptions }) => {
  const server = createServer({ allowHalfOpen: true }, (stream) => {
    stream.on('error', () => {});
    let request = '';
    stream.setEncoding('utf8').on('data', (chunk) => (request += chunk));
    stream.on('end', async () => stream.end(JSON.stringify(await run(JSON.parse(request)))));
  });
  // After a reload, the last extension host may still be there. The newest one is the one to reach.
  const socket = `${env.PROBE_SOCKET}.${pid}`;
  server.listen(socket, () => {
    symlinkSync(socket, `${socket}.link`);
    renameSync(`${socket}.link`, env.PROBE_SOCKET);
  });
  subscriptions.push({ dispose: () => server.close() });
};

async function run({ source, argument }) {
  try {
    return { value: await new Function(`return ${source}`)()(vscode, argument) };
  } catch ({ message, code, data }) {
    return { error: { message, code, data } };
  }
}
