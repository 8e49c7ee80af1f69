import * as vscode from 'vscode';
import type { Backend } from '../backend/backend';
import { type Item, type ItemKind, requests, type Server } from '../backend/protocol';
import type { Questions } from '../questions/questions';
import { joined, withoutLinks } from '../text';
import { Notice } from '../ui/notice';
import type { Results } from './results';

/** A call that is quicker than this shows no notice. */
const quietMilliseconds = 800;

/** A tool, a resource or a prompt, and whose it is. */
export interface Target {
  server: Pick<Server, 'name' | 'label'>;
  kind: ItemKind;
  item: Item;
}

/** Makes the calls that the user starts, with a way to cancel, and shows what comes of them. */
export class Runner {
  constructor(
    private readonly backend: Backend,
    private readonly questions: Questions,
    private readonly results: Results,
  ) {}

  /** `argumentsText` is a JSON object. It is never decoded here, so no number in it changes. */
  async run({ server, kind, item }: Target, argumentsText?: string): Promise<void> {
    const params = {
      server: server.name,
      kind,
      name: item.name,
      ...(argumentsText && { arguments: argumentsText }),
    };
    const notice = new CallNotice(this.questions, server.label, item.label);
    const rendering = await this.backend
      .call(requests.run, params, notice.token, (progress) => {
        notice.report(progress);
      })
      .finally(() => {
        notice.dispose();
      });
    await this.results.show(item.label, rendering);
  }
}

/** Shows a slow call, but stands back while its server has a question, which has its own notice. */
class CallNotice {
  private readonly cancellation = new vscode.CancellationTokenSource();
  private readonly subscription: vscode.Disposable;
  private timer: NodeJS.Timeout | undefined;
  private notice: Notice | undefined;
  private progress: { message?: string; percentage?: number } = {};

  readonly token = this.cancellation.token;

  constructor(
    private readonly questions: Questions,
    private readonly server: string,
    private readonly name: string,
  ) {
    this.subscription = questions.onDidChange(() => {
      this.reconsider();
    });
    this.reconsider();
  }

  report(progress: { message?: string; percentage?: number }): void {
    this.progress = progress;
    const text = joined([`Running ${this.name} on "${this.server}"`, progress.message], ': ');
    this.notice?.show(withoutLinks(text), progress.percentage);
  }

  dispose(): void {
    this.hide();
    this.subscription.dispose();
    this.cancellation.dispose();
  }

  private reconsider(): void {
    if (this.questions.all().some(({ interaction }) => interaction.server === this.server)) {
      this.hide();
      return;
    }
    this.timer ??= setTimeout(() => {
      this.notice = new Notice(() => {
        this.cancellation.cancel();
      });
      this.report(this.progress);
    }, quietMilliseconds);
  }

  private hide(): void {
    clearTimeout(this.timer);
    this.notice?.dispose();
    this.timer = this.notice = undefined;
  }
}
