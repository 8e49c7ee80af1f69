import * as vscode from 'vscode';

/** Opens a link that the user has agreed to, in the browser of the machine where they sit. */
export async function openInBrowser(link: string): Promise<boolean> {
  // A Uri is decoded and encoded again, which turns %26 into &. A string arrives as it is.
  return vscode.env.openExternal((await throughForwardedPort(link)) as unknown as vscode.Uri);
}

/**
 * In a remote workspace, VS Code forwards a loopback port and moves the link there, damaging its
 * path and query on the way. So it is shown the origin alone.
 */
export async function throughForwardedPort(link: string): Promise<string> {
  const origin = /^https?:\/\/[^/?#]+/i.exec(link)?.[0];
  if (!origin || vscode.env.remoteName === undefined) return link;

  const there = vscode.Uri.parse(origin);
  const here = await vscode.env.asExternalUri(there);
  if (here.authority.toLowerCase() === there.authority.toLowerCase()) return link;
  const prefix = here.path.replace(/\/$/, '');
  return `${here.scheme}://${here.authority}${prefix}${link.slice(origin.length)}`;
}
