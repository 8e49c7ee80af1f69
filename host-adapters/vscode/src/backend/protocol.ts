// The messages of docs/protocol.md. Text is safe to show unless it is marked exact.

import { NotificationType, NotificationType0, RequestType } from 'vscode-languageclient';

export const protocolNumber = 1;

export interface AdapterCapability {
  protocol: number;
  forms?: boolean;
  remote?: boolean;
  restricted?: boolean;
  copiesLinks?: boolean;
}

export interface BackendCapability {
  protocol: number;
  socket?: string;
}

export interface Interaction {
  id: number;
  server: string;
  kind: 'link' | 'signIn' | 'form' | 'trust';
  state:
    | 'queued'
    | 'asking'
    | 'opening'
    | 'waiting'
    | 'completed'
    | 'declined'
    | 'withdrawn'
    | 'expired'
    | 'unavailable';
  /** Zero while the question is being put to the user somewhere else. */
  attention: number;
  headline: string;
  title: string;
  notes: string[];
  callers: string[];
  problem?: string;
  /** There if the message is the server's own. */
  attribution?: string;
  message: string;
  /** All of it, for a place that shows only text. */
  lines: string[];
  actions: Action[];
  link?: Link;
  progress?: Progress;
  fields?: Field[];
  trust?: Trust;
}

export type Choice =
  | 'open'
  | 'copy'
  | 'copyCode'
  | 'submit'
  | 'trust'
  | 'decline'
  | 'dismiss'
  | 'retry'
  | 'reopen'
  | 'paste'
  | 'cancel';

export interface Action {
  choice: Choice;
  label: string;
  keys: string;
  isYes: boolean;
}

export interface Link {
  url: string;
  host: string;
  domain: string;
  warnings: Warning[];
  deviceCode?: string;
}

export interface Warning {
  rule: string;
  message: string;
  strong: boolean;
}

export interface Progress {
  fraction?: number;
  message?: string;
}

export interface Trust {
  file: string;
  entry: string;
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
  options?: Option[];
  /** Exact. */
  default?: Value;
}

export interface Option {
  /** Exact. */
  value: string;
  label: string;
}

export interface AnswerParams {
  id: number;
  choice: Choice;
  values?: Record<string, Value>;
  address?: string;
}

export interface CheckFormParams {
  id?: number;
  schema?: string;
  values?: Record<string, Value>;
}

export interface CheckedForm {
  problems: Record<string, string>;
  json: string;
}

export interface Servers {
  userFile: string;
  problems: string[];
  servers: Server[];
}

export type ControlAction =
  'start' | 'restart' | 'stop' | 'signIn' | 'signOut' | 'forgetInputs' | 'remove';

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
  actions: ControlAction[];
}

export interface ControlParams {
  server: string;
  action: ControlAction;
}

export interface LogParams {
  server: string;
}

export interface Log {
  lines: string[];
}

export interface AddServerParams {
  name: string;
  target: string;
}

export interface Importable {
  sources: ImportSource[];
}

export interface ImportSource {
  tool: string;
  file: string;
  servers: string[];
}

export interface ImportParams {
  file: string;
  servers: string[];
}

export interface Approvals {
  approvals: Approval[];
}

export interface Approval {
  file: string;
  server: string;
}

export interface Demo {
  server: string;
  tool: string;
}

export type ItemKind = 'tools' | 'resources' | 'prompts';
export const itemKinds: ItemKind[] = ['tools', 'resources', 'prompts'];

export interface CatalogParams {
  server: string;
  kind: ItemKind;
  templates?: boolean;
}

export interface Catalog {
  items: Item[];
}

export interface Item {
  /** Exact: a tool's or prompt's name, or a resource's URI or URI template. */
  name: string;
  label: string;
  description: string;
  /** Exact. */
  schema: string;
  fields: Field[];
  template: string;
}

export interface RunParams {
  server: string;
  kind: ItemKind;
  name: string;
  arguments?: string;
  workDoneToken?: string | number;
}

/** Its parts and its JSON are the server's: draw them as plain text. */
export interface Rendering {
  parts: Part[];
  json: string;
  problem?: string;
}

export interface Part {
  format: 'txt' | 'json' | 'png' | 'jpg' | 'gif' | 'webp';
  text: string;
  base64?: string;
}

export interface History {
  entries: HistoryEntry[];
}

export interface HistoryEntry {
  time: number;
  server: string;
  name: string;
  detail: string;
  result?: number;
}

export interface ResultParams {
  id: number;
}

export interface TextRequestParams {
  server: string;
  method: string;
  params?: string;
  workDoneToken?: string | number;
}

/** It has `result` or `error`, which are exact. */
export interface TextOutcome {
  result?: string;
  indented?: string;
  error?: string;
  message?: string;
  decodable?: string;
}

export interface ServerNotification {
  server: string;
  method: string;
  /** Exact. */
  params: string;
}

export interface RestrictedParams {
  restricted: boolean;
}

type Nothing = Record<string, never>;

export const requests = {
  call: new RequestType<TextRequestParams, TextOutcome, void>('interlude/requestText'),
  run: new RequestType<RunParams, Rendering, void>('interlude/run'),
  history: new RequestType<Nothing, History, void>('interlude/history'),
  result: new RequestType<ResultParams, Rendering, void>('interlude/result'),
  answer: new RequestType<AnswerParams, null, void>('interlude/answer'),
  checkForm: new RequestType<CheckFormParams, CheckedForm, void>('interlude/checkForm'),
  servers: new RequestType<Nothing, Servers, void>('interlude/servers'),
  control: new RequestType<ControlParams, null, void>('interlude/control'),
  log: new RequestType<LogParams, Log, void>('interlude/log'),
  catalog: new RequestType<CatalogParams, Catalog, void>('interlude/catalog'),
  demo: new RequestType<Nothing, Demo, void>('interlude/demo'),
  addServer: new RequestType<AddServerParams, null, void>('interlude/addServer'),
  importable: new RequestType<Nothing, Importable, void>('interlude/importable'),
  import: new RequestType<ImportParams, null, void>('interlude/import'),
  approvals: new RequestType<Nothing, Approvals, void>('interlude/approvals'),
  revoke: new RequestType<Approval, null, void>('interlude/revoke'),
};

export const notifications = {
  interaction: new NotificationType<Interaction>('interlude/interaction'),
  serversChanged: new NotificationType<Servers>('interlude/serversChanged'),
  fromServer: new NotificationType<ServerNotification>('interlude/notification'),
  focus: new NotificationType0('interlude/focus'),
  restricted: new NotificationType<RestrictedParams>('interlude/restricted'),
};
