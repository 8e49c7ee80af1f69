import * as vscode from 'vscode';

interface MemoryFile {
  content: Uint8Array;
  mtime: number;
}

/** Files that editors can open and that never reach the disk. It has no folders to list. */
export class MemoryFiles implements vscode.FileSystemProvider, vscode.Disposable {
  private readonly files = new Map<string, MemoryFile>();
  private readonly changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  private readonly registration: vscode.Disposable;

  readonly onDidChangeFile = this.changed.event;

  constructor(
    readonly scheme: string,
    options: { isReadonly: boolean },
  ) {
    this.registration = vscode.workspace.registerFileSystemProvider(scheme, this, {
      ...options,
      isCaseSensitive: true,
    });
  }

  put(path: string, content: string | Uint8Array, authority = ''): vscode.Uri {
    const uri = vscode.Uri.from({ scheme: this.scheme, authority, path });
    // An editor reloads a file only if its time has moved on.
    const mtime = Math.max(Date.now(), (this.files.get(path)?.mtime ?? 0) + 1);
    this.files.set(path, { content: Buffer.from(content), mtime });
    this.changed.fire([{ type: vscode.FileChangeType.Changed, uri }]);
    return uri;
  }

  stat(uri: vscode.Uri): vscode.FileStat {
    if ([...this.files.keys()].some((path) => path.startsWith(uri.path.replace(/\/?$/, '/')))) {
      return { type: vscode.FileType.Directory, ctime: 0, mtime: 0, size: 0 };
    }
    const { content, mtime } = this.find(uri);
    return { type: vscode.FileType.File, ctime: 0, mtime, size: content.length };
  }

  readFile(uri: vscode.Uri): Uint8Array {
    return this.find(uri).content;
  }

  writeFile(uri: vscode.Uri, content: Uint8Array): void {
    this.put(uri.path, content);
  }

  delete(uri: vscode.Uri): void {
    this.files.delete(uri.path);
  }

  readDirectory(): [] {
    return [];
  }

  createDirectory(uri: vscode.Uri): never {
    throw vscode.FileSystemError.NoPermissions(uri);
  }

  rename(uri: vscode.Uri): never {
    throw vscode.FileSystemError.NoPermissions(uri);
  }

  watch(): vscode.Disposable {
    return vscode.Disposable.from();
  }

  dispose(): void {
    this.registration.dispose();
  }

  private find(uri: vscode.Uri): MemoryFile {
    const file = this.files.get(uri.path);
    if (!file) throw vscode.FileSystemError.FileNotFound(uri);
    return file;
  }
}

/** The tabs that show a file of this scheme. */
export function tabsOf(scheme: string): vscode.Tab[] {
  return vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .filter((tab) => uriOf(tab)?.scheme === scheme);
}

export function uriOf({ input }: vscode.Tab): vscode.Uri | undefined {
  const isFile = input instanceof vscode.TabInputText || input instanceof vscode.TabInputCustom;
  return isFile ? input.uri : undefined;
}
