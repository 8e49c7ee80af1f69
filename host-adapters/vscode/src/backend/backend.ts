import type { ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { type RequestParam, type RequestType, WorkDoneProgress } from 'vscode-languageclient';
import { messageOf } from '../text';
import { findBinary, spawnBackend } from './bootstrap';
import { Client } from './client';
import * as protocol from './protocol';

const startSeconds = 30;

/** A request that ended because the backend did. The user hears of that once, not for each. */
export class BackendLost extends Error {
  constructor() {
    super("Interlude's backend stopped before it answered. The request was not sent again.");
  }
}

/** A request that goes on to a server. */
export interface Call {
  server: string;
  workDoneToken?: string | number;
}

export interface Ending {
  crashed: boolean;
  /** The calls that were under way. */
  calls: Call[];
}

interface Process {
  child: ChildProcess;
  client: Client;
}

/** The connection to `interlude serve`, across the lives of its processes. */
export class Backend {
  private readonly started = new vscode.EventEmitter<void>();
  private readonly failed = new vscode.EventEmitter<string>();
  private readonly ended = new vscode.EventEmitter<Ending>();
  private readonly callsChanged = new vscode.EventEmitter<Call[]>();
  private readonly interaction = new vscode.EventEmitter<protocol.Interaction>();
  private readonly servers = new vscode.EventEmitter<protocol.Servers>();
  private readonly notification = new vscode.EventEmitter<protocol.ServerNotification>();

  readonly onDidStart = this.started.event;
  readonly onDidFailToStart = this.failed.event;
  readonly onDidEnd = this.ended.event;
  /** Gives the calls that are under way. */
  readonly onDidChangeCalls = this.callsChanged.event;
  readonly onInteraction = this.interaction.event;
  readonly onServers = this.servers.event;
  readonly onServerNotification = this.notification.event;

  private running: Process | undefined;
  /** The last start or stop. Each waits for the one before. */
  private transition: Promise<void> = Promise.resolve();
  private readonly calls = new Set<Call>();

  constructor(
    private readonly extensionPath: string,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  get binary(): string {
    return findBinary(this.extensionPath);
  }

  /** Where agents send their questions. */
  get socket(): string | undefined {
    return this.running?.client.capability?.socket;
  }

  /** Starts a process, in place of any that runs. A failure is told by `onDidFailToStart`. */
  start(): Promise<void> {
    this.transition = this.stop()
      .then(() => this.launch())
      .catch((error: unknown) => {
        this.log.error(messageOf(error));
        this.failed.fire(messageOf(error));
      });
    return this.transition;
  }

  stop(): Promise<void> {
    this.transition = this.transition.then(async () => {
      const process = this.running;
      if (!process) return;
      this.end(false);
      await dismiss(process);
    });
    return this.transition;
  }

  async request<Params, Result>(
    type: RequestType<Params, Result, void>,
    params: RequestParam<NoInfer<Params>>,
    token?: vscode.CancellationToken,
  ): Promise<Result> {
    const client = await this.client();
    try {
      return await client.sendRequest(type, params, token);
    } catch (error) {
      throw this.running?.client === client ? error : new BackendLost();
    }
  }

  /** It stays open for as long as the user is needed. */
  async call<Params extends Call, Result>(
    type: RequestType<Params, Result, void>,
    params: NoInfer<Params>,
    token?: vscode.CancellationToken,
    onProgress?: (progress: { message?: string; percentage?: number }) => void,
  ): Promise<Result> {
    const client = await this.client();
    const workDoneToken = randomUUID();
    const progress =
      onProgress && client.onProgress(WorkDoneProgress.type, workDoneToken, onProgress);
    const call = progress ? { ...params, workDoneToken } : { ...params };
    this.calls.add(call);
    this.callsChanged.fire([...this.calls]);
    try {
      return await this.request(type, call as RequestParam<Params>, token);
    } finally {
      this.calls.delete(call);
      this.callsChanged.fire([...this.calls]);
      progress?.dispose();
    }
  }

  reportFocus(): void {
    this.notify((client) => client.sendNotification(protocol.notifications.focus));
  }

  reportTrustGranted(): void {
    this.notify((client) =>
      client.sendNotification(protocol.notifications.restricted, { restricted: false }),
    );
  }

  private notify(send: (client: Client) => Promise<void>): void {
    // With no backend there is nobody to tell: the next one starts from the present state.
    this.client()
      .then(send)
      .catch(() => undefined);
  }

  private async client(): Promise<Client> {
    await this.transition;
    if (this.running) return this.running.client;
    throw new Error('Interlude\'s backend is not running. Run "Interlude: Restart Backend".');
  }

  private async launch(): Promise<void> {
    const binary = this.binary;
    this.log.info(`Starting ${binary}`);
    const child = await spawnBackend(binary);
    child.on('exit', (status, signal) => {
      this.log.info(`The backend ended with ${signal ?? `status ${String(status)}`}.`);
    });
    const client: Client = new Client(child, this.log, () => {
      if (this.running?.client !== client) return;
      child.kill();
      this.end(true);
    });
    this.forwardNotifications(client);

    try {
      await shakeHands({ child, client }, binary);
    } catch (error) {
      await dismiss({ child, client });
      throw error;
    }
    this.running = { child, client };
    this.started.fire();
  }

  private forwardNotifications(client: Client): void {
    const forward =
      <Message>(emitter: vscode.EventEmitter<Message>) =>
      (message: Message) => {
        if (this.running?.client === client) emitter.fire(message);
      };
    client.onNotification(protocol.notifications.interaction, forward(this.interaction));
    client.onNotification(protocol.notifications.serversChanged, forward(this.servers));
    client.onNotification(protocol.notifications.fromServer, forward(this.notification));
  }

  private end(crashed: boolean): void {
    this.running = undefined;
    this.ended.fire({ crashed, calls: [...this.calls] });
  }
}

async function shakeHands({ child, client }: Process, binary: string): Promise<void> {
  const patience = setTimeout(() => child.kill('SIGKILL'), startSeconds * 1000);
  try {
    await client.start();
  } catch (error) {
    throw new Error(
      `"${binary}" did not start as Interlude's backend. See the log, and check the settings ` +
        'interlude.path and interlude.configFile.',
      { cause: error },
    );
  } finally {
    clearTimeout(patience);
  }

  const spoken = client.capability?.protocol;
  if (spoken !== protocol.protocolNumber) {
    throw new Error(
      `This extension speaks protocol ${protocol.protocolNumber}, but "${binary}" speaks ` +
        `${spoken === undefined ? 'none' : `protocol ${spoken}`}. Install the same version of ` +
        'both, or clear the setting interlude.path.',
    );
  }
}

/** Asks a process to end, and ends one that does not listen. */
async function dismiss({ child, client }: Process): Promise<void> {
  await client.stop().catch(() => child.kill());
}
