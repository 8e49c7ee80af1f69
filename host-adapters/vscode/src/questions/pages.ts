import * as vscode from 'vscode';
import { shortened } from '../text';
import { reportingErrors } from '../ui/errors';
import { perform } from './actions';
import { pageHtml } from './page-html';
import type { Question, Questions } from './questions';

/**
 * The whole of a question, in an editor tab that opens only when the user asks and closes when the
 * question ends. A modal dialog would not do: it hides long text, takes Enter for a yes, and
 * cannot be taken down.
 */
export class Pages implements vscode.Disposable {
  private readonly panels = new Map<Question, vscode.WebviewPanel>();
  private readonly subscription: vscode.Disposable;

  constructor(
    questions: Questions,
    private readonly media: vscode.Uri,
  ) {
    this.subscription = questions.onDidChange(({ question }) => {
      const panel = this.panels.get(question);
      if (question.hasEnded) panel?.dispose();
      else if (panel) this.draw(question, panel.webview);
    });
  }

  isVisible(question: Question): boolean {
    return this.panels.get(question)?.visible ?? false;
  }

  show(question: Question): void {
    if (question.hasEnded) return;
    const open = this.panels.get(question);
    if (open) {
      open.reveal();
      return;
    }

    const panel = vscode.window.createWebviewPanel(
      'interlude.question',
      `Interlude: ${shortened(question.interaction.server, 30)}`,
      vscode.ViewColumn.Active,
      { enableScripts: true, enableForms: false, localResourceRoots: [this.media] },
    );
    panel.iconPath = vscode.Uri.joinPath(this.media, 'icon.png');
    this.panels.set(question, panel);
    panel.onDidDispose(() => this.panels.delete(question));
    panel.webview.onDidReceiveMessage((pressed: unknown) => {
      const action = question.offered(pressed);
      if (action) void reportingErrors(() => perform(question, action.choice));
    });
    this.draw(question, panel.webview);
  }

  dispose(): void {
    this.subscription.dispose();
    for (const panel of this.panels.values()) panel.dispose();
  }

  private draw(question: Question, webview: vscode.Webview): void {
    const asset = (name: string): string =>
      webview.asWebviewUri(vscode.Uri.joinPath(this.media, name)).toString();
    webview.html = pageHtml(question, {
      source: webview.cspSource,
      style: asset('question.css'),
      script: asset('question.js'),
    });
  }
}
