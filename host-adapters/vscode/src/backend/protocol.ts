// The messages of docs/protocol.md. Text is safe to show unless it is marked exact.

import { NotificationType, NotificationType0, RequestType } from 'vscode-languageclient';

export const protocolNumber = 1;

export interface AdapterCapability {
  protocol: number;
  forms: boolean;
  remote: boolean;
  restricted: boolean;
}

export interface BackendCapability {
  protocol: number;
  socket?: string;
}

/** A number is the text that was typed. */
export type Value = string | boolean | string[];
export type Values = Record<string, Value>;

export interface Field {
  /** Exact. */
  name: string;
  label: string;
  description: string;
  hint: string;
  kind: 'text' | 'number' | 'integer' | 'boolean' | 'choice' | 'choices' | 'json';
  required: boolean;
  secret: boolean;
  /** Each value is exact. */
  options?: { value: string; label: string }[];
  /** Exact. */
  default?: Value;
}

export interface Link {
  url: string;
  host: string;
  domain: string;
  warnings: { rule: string; message: string; strong: boolean }[];
  /** A sentence that says how a caught link came. */
  origin?: string;
  deviceCode?: string;
  takesPaste?: boolean;
  /** No browser opens from here. */
  copyFirst?: boolean;
}

export const liveStates = ['queued', 'asking', 'opening', 'waiting'] as const;
type EndState = 'completed' | 'declined' | 'withdrawn' | 'expired' | 'unavailable';

export interface Interaction {
  id: number;
  server: string;
  kind: 'link' | 'signIn' | 'form' | 'trust';
  state: (typeof liveStates)[number] | EndState;
  /** Zero while the question is being put to the user somewhere else. */
  attention: number;
  headline: string;
  callers: string[];
  problem?: string;
  message: string;
  link?: Link;
  progress?: { fraction?: number; message?: string };
  fields?: Field[];
  trust?: { file: string; entry: string };
}

export type Answer =
  | { choice: 'open' | 'copy' | 'trust' | 'decline' | 'dismiss' | 'retry' | 'reopen' | 'cancel' }
  | { choice: 'submit'; values: Values }
  | { choice: 'paste'; address: string };

export interface Server {
  /** Exact. */
  name: string;
  label: string;
  summary: string;
  file: string;
  scope: 'user' | 'workspace' | 'builtIn';
  remote: boolean;
  state: 'stopped' | 'starting' | 'running' | 'failed' | 'disabled' | 'untrusted';
  revision?: string;
  signIn?: 'signedOut' | 'signingIn' | 'signedIn';
  error?: string;
}

export interface Servers {
  userFile: string;
  problems: string[];
  servers: Server[];
}

export const itemKinds = ['tools', 'resources', 'prompts'] as const;
export type ItemKind = (typeof itemKinds)[number];

export interface Item {
  /** Exact: a tool's or prompt's name, or a resource's URI. */
  name: string;
  label: string;
  description: string;
  /** Exact. */
  schema: string;
  fields: Field[];
  template: string;
}

export interface CallParams {
  server: string;
  method: string;
  params?: string;
  workDoneToken?: string;
}

/** `result` is exact. */
export interface Success {
  result: string;
  indented: string;
}

/** `error` is exact. */
export interface Failure {
  error: string;
  message: string;
}

export interface CheckedForm {
  problems: Record<string, string>;
  json: string;
}

export type ControlAction = 'start' | 'restart' | 'stop' | 'signIn' | 'signOut';

type Nothing = Record<string, never>;

function request<Params, Result>(name: string): RequestType<Params, Result, void> {
  return new RequestType(`interlude/${name}`);
}

export const requests = {
  call: request<CallParams, Success | Failure>('requestText'),
  answer: request<Answer & { id: number }, null>('answer'),
  servers: request<Nothing, Servers>('servers'),
  control: request<{ server: string; action: ControlAction }, null>('control'),
  log: request<{ server: string }, { lines: string[] }>('log'),
  catalog: request<{ server: string; kind: ItemKind }, { items: Item[] }>('catalog'),
  checkForm: request<({ id: number } | { schema: string }) & { values: Values }, CheckedForm>(
    'checkForm',
  ),
  demo: request<Nothing, { server: string; tool: string }>('demo'),
  addServer: request<{ name: string; target: string }, null>('addServer'),
  importable: request<Nothing, { sources: { tool: string; file: string; servers: string[] }[] }>(
    'importable',
  ),
  import: request<{ file: string; servers: string[] }, null>('import'),
  approvals: request<Nothing, { approvals: { file: string; server: string }[] }>('approvals'),
  revoke: request<{ file: string; server: string }, null>('revoke'),
};

export interface ServerNotification {
  server: string;
  method: string;
  /** Exact. */
  params: string;
}

export const notifications = {
  interaction: new NotificationType<Interaction>('interlude/interaction'),
  serversChanged: new NotificationType<Servers>('interlude/serversChanged'),
  fromServer: new NotificationType<ServerNotification>('interlude/notification'),
  focus: new NotificationType0('interlude/focus'),
  restricted: new NotificationType<{ restricted: boolean }>('interlude/restricted'),
};
