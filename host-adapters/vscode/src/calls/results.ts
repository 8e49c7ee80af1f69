import * as vscode from 'vscode';
import type { Part, Rendering } from '../backend/protocol';
import { fileName } from '../text';
import { showError } from '../ui/errors';
import { MemoryFiles, tabsOf, uriOf } from '../ui/memory-files';

/** Of the results whose tabs have been closed. */
const keptLimit = 20;

interface Kept {
  files: vscode.Uri[];
  /** All of the result, as JSON. */
  whole?: vscode.Uri;
}

/**
 * Shows results and logs in read-only editors. By their paths, package.json gives them languages
 * of our own, in which no link is followed and no `$schema` is fetched.
 */
export class Results implements vscode.Disposable {
  private readonly files = new MemoryFiles('interlude-result', { isReadonly: true });
  private kept: Kept[] = [];
  private count = 0;

  constructor() {
    // Tabs that VS Code restored have nothing behind them.
    void vscode.window.tabGroups.close(tabsOf(this.files.scheme), true);
  }

  async show(name: string, { parts, json, problem }: Rendering): Promise<void> {
    const put = this.nextFolder();
    const whole = put(`${name}.result`, { format: 'json', text: json });
    const files = parts.map((part, index) => put(index ? `${name} ${index + 1}` : name, part));
    this.keep({ files: [...files, whole], whole });

    if (problem) showError(problem);
    await this.open(files);
  }

  async showText(name: string, text: string): Promise<void> {
    const files = [this.nextFolder()(name, { format: 'txt', text })];
    this.keep({ files });
    await this.open(files);
  }

  /** Opens all of the result that `part` came from, or else of the last one. */
  async showWhole(part: unknown): Promise<void> {
    const path = part instanceof vscode.Uri ? part.path : undefined;
    const whole = this.kept.findLast(
      (each) => each.whole && (!path || each.files.some((file) => file.path === path)),
    )?.whole;
    if (!whole) throw new Error('There is no such result. Run the tool again.');
    await this.open([whole]);
  }

  dispose(): void {
    this.files.dispose();
  }

  private nextFolder(): (name: string, part: Part) => vscode.Uri {
    const folder = `/Interlude results/${++this.count}`;
    return (name, { format, text, base64 }) =>
      this.files.put(
        `${folder}/${fileName(name)}.${format}`,
        base64 ? Buffer.from(base64, 'base64') : text,
      );
  }

  private keep(entry: Kept): void {
    const open = new Set(tabsOf(this.files.scheme).map((tab) => uriOf(tab)?.path));
    const closed = this.kept.filter(({ files }) => !files.some(({ path }) => open.has(path)));
    const dropped = closed.slice(0, -keptLimit);
    for (const file of dropped.flatMap(({ files }) => files)) this.files.delete(file);
    this.kept = [...this.kept.filter((each) => !dropped.includes(each)), entry];
  }

  /** A result may come minutes after its call, so it neither takes the focus nor covers a file. */
  private async open(files: vscode.Uri[]): Promise<void> {
    const viewColumn =
      tabsOf(this.files.scheme).find(({ isActive }) => isActive)?.group.viewColumn ??
      (vscode.window.activeTextEditor ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active);
    // Not a preview, which the next result would replace.
    const options = { viewColumn, preserveFocus: true, preview: false };
    for (const file of files) await vscode.commands.executeCommand('vscode.open', file, options);
  }
}
