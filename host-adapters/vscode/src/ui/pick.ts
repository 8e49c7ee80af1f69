import * as vscode from 'vscode';

interface PickOptions<Item> {
  title: string;
  placeholder: string;
  /** Where the cursor starts. */
  active?: Item | undefined;
  token: vscode.CancellationToken;
}

/** As `showQuickPick`, which cannot start on an item other than the first. */
export function pickOne<Item extends vscode.QuickPickItem>(
  items: Item[],
  { title, placeholder, active, token }: PickOptions<Item>,
): Promise<Item | undefined> {
  const picker = vscode.window.createQuickPick<Item>();
  Object.assign(picker, { title, placeholder, items, ignoreFocusOut: true });
  if (active) picker.activeItems = [active];
  return untilAccepted(picker, token, () => Promise.resolve(picker.selectedItems[0]));
}

/** Shows it until `take` gives something for an Enter. Resolves to nothing if it is closed. */
export async function untilAccepted<Taken>(
  input: vscode.QuickInput & { onDidAccept: vscode.Event<void> },
  token: vscode.CancellationToken,
  take: () => Promise<Taken | undefined>,
): Promise<Taken | undefined> {
  const subscriptions: { dispose(): unknown }[] = [input];
  try {
    if (token.isCancellationRequested) return undefined;
    return await new Promise((resolve, reject) => {
      const close = (): void => {
        resolve(undefined);
      };
      subscriptions.push(token.onCancellationRequested(close), input.onDidHide(close));
      input.onDidAccept(() => {
        take().then((taken) => {
          if (taken) resolve(taken);
        }, reject);
      });
      input.show();
    });
  } finally {
    vscode.Disposable.from(...subscriptions).dispose();
  }
}

export function separator(label = ''): vscode.QuickPickItem {
  return { label, kind: vscode.QuickPickItemKind.Separator };
}
