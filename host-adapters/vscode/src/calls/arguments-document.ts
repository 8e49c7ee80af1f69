import * as vscode from 'vscode';
import { fileName, messageOf } from '../text';
import { MemoryFiles, tabsOf } from '../ui/memory-files';
import type { LastArguments } from './last-arguments';
import type { Target } from './runner';

/** package.json ties the document to this file, which is why there is one document at a time. */
const schemaPath = '/schema.json';
/** VS Code takes no schema's address without one. */
const schemaAuthority = 'tool';

/**
 * A tool's arguments as a JSON document, with completion from the tool's schema. VS Code backs up
 * a document that stays unsaved to a plain file. So package.json gives this one a language of its
 * own, which is saved, to memory, as it is typed.
 */
export class ArgumentsDocument implements vscode.Disposable {
  private readonly files = new MemoryFiles('interlude-arguments', { isReadonly: false });
  private readonly subscriptions: vscode.Disposable;
  private count = 0;
  private current: { target: Target; uri: vscode.Uri } | undefined;

  constructor(last: LastArguments) {
    this.files.put(schemaPath, '{}');
    void vscode.window.tabGroups.close(tabsOf(this.files.scheme).filter((tab) => !tab.isDirty));
    const edits = vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length === 0 || !this.current || document !== this.shown()) return;
      last.keep(this.current.target, { json: document.getText() });
    });
    const lenses = vscode.languages.registerCodeLensProvider(
      { scheme: this.files.scheme },
      {
        provideCodeLenses: () => [
          new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), {
            title: '$(play) Run',
            command: 'interlude.runArguments',
          }),
        ],
      },
    );
    this.subscriptions = vscode.Disposable.from(edits, lenses);
  }

  async open(target: Target, text: string): Promise<void> {
    await this.shown()?.save();
    if (!(await vscode.window.tabGroups.close(tabsOf(this.files.scheme)))) return;
    if (this.current) this.files.delete(this.current.uri);

    // A new path each time: for one that it has seen, VS Code shows the text that it remembers.
    const folder = `/Interlude arguments/${++this.count}/${fileName(target.server.label)}`;
    const uri = this.files.put(`${folder}/${fileName(target.item.label)}.arguments.json`, text);
    const schema = this.files.put(schemaPath, selfContained(target.item.schema), schemaAuthority);
    // Only a document in the language `json` starts VS Code's JSON support.
    await vscode.workspace.openTextDocument(schema);
    this.current = { target, uri };
    await vscode.window.showTextDocument(uri, { preview: false });
  }

  /** The document as it stands, once it is known to hold one JSON value. */
  async read(): Promise<{ target: Target; json: string }> {
    if (!this.current) throw new Error('Run "Interlude: Run Tool with JSON…" first.');
    const document = await vscode.workspace.openTextDocument(this.current.uri);
    const json = document.getText();
    try {
      JSON.parse(json);
    } catch (error) {
      throw new Error(`The arguments are not JSON: ${messageOf(error)}`, { cause: error });
    }
    return { target: this.current.target, json };
  }

  dispose(): void {
    this.subscriptions.dispose();
    this.files.dispose();
  }

  private shown(): vscode.TextDocument | undefined {
    const address = this.current?.uri.toString();
    return vscode.workspace.textDocuments.find(({ uri }) => uri.toString() === address);
  }
}

/** A server's schema, less the keywords that make VS Code fetch an address or render Markdown. */
function selfContained(schema: string): string {
  const kept: unknown = JSON.parse(schema || '{}', (key, value: unknown) => {
    const isAddress = /^(\$(schema|id|ref|dynamicRef|recursiveRef)|id)$/.test(key);
    if (isAddress && typeof value === 'string' && !value.startsWith('#')) return undefined;
    return /^(markdown(Enum)?Descriptions?|defaultSnippets)$/.test(key) ? undefined : value;
  });
  return JSON.stringify(kept);
}
