import { ResponseError } from 'vscode-languageclient';
import type { InterludeApi, ToolResult } from '../api';
import type { Backend } from './backend/backend';
import { requests } from './backend/protocol';
import type { Roster } from './servers/roster';

/** What other extensions get; api.d.ts describes it. */
export function createApi(backend: Backend, roster: Roster): InterludeApi {
  const request: InterludeApi['request'] = async (server, method, params = {}, options = {}) => {
    const call = { server, method, params: JSON.stringify(params) };
    const outcome = await backend.call(requests.call, call, options.token, options.onProgress);
    if (!outcome.error) return decode(outcome.result);
    const { code, data } = decode(outcome.error) as { code: number; data?: unknown };
    throw new ResponseError(code, outcome.message ?? '', data);
  };

  return Object.freeze<InterludeApi>({
    version: 1,
    request,
    callTool: (server, name, args = {}, options) =>
      request(server, 'tools/call', { name, arguments: args }, options) as Promise<ToolResult>,
    servers: async () => {
      const { servers } = await backend.request(requests.servers, {});
      return servers.map(({ name, state }) => ({ name, state }));
    },
    list: async (server, kind) => {
      const { items } = await backend.request(requests.catalog, { server, kind });
      return items.map(({ name, label, description, schema }) => ({
        name,
        label,
        description,
        schema: decode(schema),
      }));
    },
    onDidChangeServers: roster.onDidChange,
    onNotification: (listener, thisArgument: unknown, disposables) =>
      backend.onServerNotification(
        ({ params, ...rest }) => {
          listener.call(thisArgument, { ...rest, params: decode(params) });
        },
        undefined,
        disposables,
      ),
  });
}

function decode(json: string | undefined): unknown {
  return json ? JSON.parse(json) : undefined;
}
