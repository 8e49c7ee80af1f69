// Answers of servers that put a sign-in link in a tool's result, for the tests of each editor.
import { once } from 'node:events';
import { createServer } from 'node:http';

import { textResult } from '../../e2e/support/index.mjs';

export const deviceCode = 'WDJB-MJHT';

/** For a tool named `login`. */
export const deviceCodeResult = textResult(
  JSON.stringify({
    error: 'device_code_required',
    message: `To sign in, use a web browser to open the page https://microsoft.com/devicelogin and enter the code ${deviceCode} to authenticate.`,
  }),
);

/** A `result` whose sign-in ends at `address`, where the server listens, and the `redirects` that came there. */
export async function startOwnSignIn(t) {
  const redirects = [];
  const listener = createServer((request, response) => {
    redirects.push(request.url);
    response.writeHead(200, { connection: 'close' }).end();
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  t.after(() => listener.close());
  const redirect = `http://127.0.0.1:${listener.address().port}/callback`;
  const query = new URLSearchParams({ response_type: 'code', client_id: 'c1', redirect_uri: redirect, state: 's1' });
  const result = { ...textResult(`Sign in at https://accounts.example.com/authorize?${query}`), isError: true };
  return { result, address: `${redirect}?code=c2&state=s1`, redirects };
}
