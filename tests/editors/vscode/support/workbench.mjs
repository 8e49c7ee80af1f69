// Drives real VS Code through Chromium, as a person would:
//
//   const bench = await Workbench.start({ vsix });
//   await bench.runFromPalette('Interlude: Run the Demo');
//   await bench.press('asks you to open a page', 'Open');
//   await bench.approveNextTab();
//   assert.match(await bench.editorText('read_inbox.txt'), /Your inbox/);
//   await bench.stop();
import { mkdirSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

import { finishStartup, launchChromium } from '../../../e2e/support/chromium.mjs';
import { createHome, listenOnLoopback, until } from '../../../e2e/support/index.mjs';
import { startCodeServer } from './code-server.mjs';

export class Workbench {
  /** See tests/e2e/support/home.mjs. */
  home;
  page;
  /** Every tab that VS Code has opened in the browser. */
  tabs = [];
  /** What VS Code has logged about the extension as an error or a warning. */
  complaints = [];
  #tabsTaken = 0;
  #probeSocket;
  #extensionHost;
  #cleanUps = [];

  /**
   * `vsix` is a package to install, in place of the checkout's extension and $INTERLUDE. `settings`
   * are the user's, and `prepare(home)` writes files before VS Code starts. `workspaceTrust` leaves
   * that feature on, so that the folder opens in Restricted Mode. `forwardPorts` leaves
   * code-server's proxy for loopback links on, and lets the browser reach no other port, as if it were
   * on another machine. `screen` holds options of Playwright's `newContext`.
   */
  static async start(options = {}) {
    const bench = new Workbench();
    try {
      await bench.#open(options);
    } catch (error) {
      await bench.stop();
      throw error;
    }
    return bench;
  }

  async #open({ prepare, screen, ...options }) {
    this.home = createHome(this);
    await prepare?.(this.home);
    const server = await startCodeServer(this.home, options);
    this.after(server.stop);
    this.#probeSocket = server.probeSocket;

    const browser = await launchChromium();
    this.after(() => browser.close());
    // Each webview registers a service worker, and stays blank until that is done.
    await finishStartup(browser);
    const permissions = ['clipboard-read', 'clipboard-write'];
    const proxy = options.forwardPorts ? await this.#refuseAllBut(server.url) : undefined;
    const context = await browser.newContext({ viewport: { width: 1200, height: 800 }, permissions, proxy, ...screen });
    this.page = await context.newPage();
    this.page.on('console', (line) => /(ERR|WARN).*\[interlude\.interlude\]/s.test(line.text()) && this.complaints.push(line.text()));
    context.on('page', (tab) => this.tabs.push(tab));
    await this.page.goto(server.url, { timeout: 90_000 });
    await this.#untilNewExtensionHost();
  }

  async #refuseAllBut(url) {
    const server = await listenOnLoopback(this, (request, response) => response.writeHead(502).end('Out of reach'));
    return { server, bypass: `<-loopback>,${new URL(url).host}` };
  }

  /** `meanwhile` runs while the page is of VS Code's origin, and VS Code is not in it. */
  async reload(meanwhile) {
    const url = this.page.url();
    await this.page.goto(new URL('/healthz', url).href);
    await meanwhile?.();
    await this.page.goto(url, { timeout: 90_000 });
    await this.#untilNewExtensionHost();
  }

  async #untilNewExtensionHost() {
    const last = this.#extensionHost;
    const find = () => this.inExtension(() => process.pid).then((id) => id !== last && id, () => false);
    this.#extensionHost = await until('the extension host', find, 120_000);
    await this.inExtension((vscode) => vscode.extensions.getExtension('interlude.interlude').activate().then(() => {}));
  }

  /** As a test's `after`, so that servers can live as long as the workbench. */
  after(cleanUp) {
    this.#cleanUps.push(cleanUp);
  }

  async stop() {
    for (const cleanUp of this.#cleanUps.splice(0).reverse()) await cleanUp();
  }

  /** Runs `(vscode, argument) => value` in the extension host. The function travels as text. */
  async inExtension(work, argument) {
    const { value, error } = await json(connect(this.#probeSocket).end(JSON.stringify({ source: String(work), argument })));
    if (error) throw Object.assign(new Error(), error);
    return value;
  }

  /** Starts a command by its id. It does not wait, as many end only after the user has answered. */
  run(...command) {
    return this.inExtension((vscode, args) => void vscode.commands.executeCommand(...args), command);
  }

  /** Runs a command by its id, to its end. */
  complete(...command) {
    return this.inExtension((vscode, args) => vscode.commands.executeCommand(...args).then(() => {}), command);
  }

  async runFromPalette(title) {
    await this.run('workbench.action.showCommands');
    await this.#input().fill(`>${title}`);
    await this.pick(title);
  }

  /** Changes one of the user's settings. `undefined` resets it. */
  configure(name, value) {
    return this.inExtension(
      (vscode, change) => vscode.workspace.getConfiguration().update(change.name, change.value, true),
      { name, value },
    );
  }

  /** Calls a method of the exported API. */
  api(method, ...args) {
    const call = this.inExtension(
      (vscode, { method, args }) => vscode.extensions.getExtension('interlude.interlude').exports[method](...args),
      { method, args },
    );
    call.catch(() => {}); // Tests await it later.
    return call;
  }

  /** Writes the user's file, and waits until the backend lists its servers. */
  async useServers(servers, settings) {
    this.home.writeConfig(servers, settings);
    await this.untilListed(Object.keys(servers));
  }

  untilListed(names) {
    return until(`the servers ${names}`, async () => {
      const listed = (await this.api('servers')).map(({ name }) => name);
      return names.every((name) => listed.includes(name));
    });
  }

  async runTool(server, tool, command = 'interlude.runTool') {
    await this.run(command);
    await this.pick(server);
    await this.pick(tool);
  }

  /** A notification on the screen, in the corner or in the open list. */
  toast(text) {
    return this.page.locator('.notification-list-item', { hasText: text }).filter({ visible: true });
  }

  /** Presses a notification's button or link. */
  async press(text, name) {
    const toast = this.toast(text);
    await toast.getByRole('button', { name, exact: true }).or(toast.getByRole('link', { name, exact: true })).click();
  }

  status(text) {
    return this.page.locator('.statusbar-item', { hasText: text });
  }

  quickInput(text) {
    return this.page.locator('.quick-input-widget', { hasText: text });
  }

  /** The quick pick's row whose label is `label`. */
  choice(label) {
    const name = this.page.locator('.label-name').getByText(label, { exact: true });
    return this.quickInput().locator('.monaco-list-row').filter({ has: name }).filter({ visible: true });
  }

  async pick(label) {
    await this.choice(label).first().click();
  }

  /** Answers the input box that shows `prompt`, and leaves it by `key`. */
  async type(prompt, text, key = 'Enter') {
    await this.#untilPrompt(prompt);
    await this.#input().fill(text);
    await this.#input().press(key);
  }

  /** Answers it with what it already holds, and gives that. */
  async accept(prompt) {
    await this.#untilPrompt(prompt);
    const text = await this.#input().inputValue();
    await this.#input().press('Enter');
    return text;
  }

  #untilPrompt(prompt) {
    return this.quickInput().locator('.quick-input-message, .quick-input-title').getByText(prompt).first().waitFor();
  }

  #input() {
    return this.page.locator('.quick-input-box input');
  }

  /** A row of the view with that heading. */
  row(view, text) {
    const heading = this.page.getByRole('heading', { name: view, exact: true });
    return this.page.locator('.pane', { has: heading }).locator('.monaco-list-row', { hasText: text });
  }

  /** Presses one of the icons that a row shows under the pointer. */
  async pressInRow(row, name) {
    // Behind a link's tab the workbench draws about once a second, and a click takes three frames.
    await this.page.bringToFront();
    // A redraw takes the icons away until the pointer moves again.
    await until(`the icon ${name}`, async () => {
      await this.page.mouse.move(0, 0);
      await row.hover();
      return row.getByRole('button', { name, exact: true }).click({ timeout: 3000 }).then(() => true, () => false);
    });
  }

  /** The names of the icons that a row shows under the pointer. */
  iconsInRow(row) {
    return until('the icons', async () => {
      await this.page.mouse.move(0, 0);
      await row.hover();
      const names = await row.getByRole('button').evaluateAll((icons) => icons.map((icon) => icon.ariaLabel));
      return names.length > 0 && names;
    });
  }

  /** The content of the one webview that is open: a question's page, or an image. */
  webview() {
    return this.page.frameLocator('iframe.webview').frameLocator('#active-frame');
  }

  pressOnPage(name) {
    return this.webview().getByRole('button', { name, exact: true }).click();
  }

  /**
   * Makes the next load of a webview's file take two seconds, as on a slow link, and gives a function
   * that says whether it has. They come through a service worker, which the first webview starts.
   */
  async delayWebviewFile(name) {
    const worker = this.page.context().serviceWorkers().find((each) => each.url().includes('/webview/'));
    await worker.evaluate((name) => {
      const { match } = Cache.prototype;
      globalThis.wasDelayed = false;
      Cache.prototype.match = async function (request) {
        if (!globalThis.wasDelayed && request.url.endsWith(name)) {
          globalThis.wasDelayed = true;
          await new Promise((resolve) => setTimeout(resolve, 2000));
        }
        return match.call(this, request);
      };
    }, name);
    return () => worker.evaluate(() => globalThis.wasDelayed);
  }

  /** Waits until an editor shows a file of that name, and gives `{ text, language }`. */
  editor(name) {
    const find = (vscode, name) => {
      const shown = vscode.window.visibleTextEditors.find(({ document }) => document.uri.path.endsWith(`/${name}`));
      return shown && { text: shown.document.getText(), language: shown.document.languageId };
    };
    return until(`an editor for ${name}`, () => this.inExtension(find, name));
  }

  async editorText(name) {
    return (await this.editor(name)).text;
  }

  untilDiagnostic(pattern) {
    const messages = (vscode) => vscode.languages.getDiagnostics().flatMap(([, all]) => all.map(({ message }) => message));
    return until(`a diagnostic like ${pattern}`, async () => (await this.inExtension(messages)).some((text) => pattern.test(text)));
  }

  /** A headless browser's windows never lose the focus, so this tells the page what a desktop would. */
  async setWindowFocus(focused) {
    await this.page.evaluate((focused) => {
      if (focused) delete document.hasFocus;
      else document.hasFocus = () => false;
      window.dispatchEvent(new FocusEvent(focused ? 'focus' : 'blur'));
    }, focused);
    await until('VS Code to notice', async () => (await this.inExtension((vscode) => vscode.window.state.focused)) === focused);
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** Waits for the first browser tab that this has not yet returned. */
  async nextTab() {
    const index = this.#tabsTaken++;
    const tab = await until('a browser tab', () => this.tabs[index]);
    await tab.waitForURL(/^http/);
    return tab;
  }

  /** Gives the address of the page that it approved. */
  async approveNextTab() {
    const tab = await this.nextTab();
    const address = tab.url();
    await Promise.all([tab.waitForEvent('load'), tab.getByRole('button', { name: 'Approve' }).click()]);
    await tab.close();
    return address;
  }

  /** Clears the screen between tests, and forgets the tabs opened so far. */
  async tidy() {
    // Behind another tab, the workbench is throttled.
    await Promise.all(this.tabs.splice(0).map((tab) => tab.close()));
    this.#tabsTaken = 0;
    // A dialog that a failed test left would fail every test after it.
    if (await this.page.locator('.monaco-dialog-box').isVisible()) await this.page.keyboard.press('Escape');
    await this.inExtension(async (vscode) => {
      await vscode.commands.executeCommand('workbench.action.closeQuickOpen');
      await vscode.commands.executeCommand('notifications.clearAll');
      await vscode.commands.executeCommand('notifications.hideList');
      await vscode.commands.executeCommand('workbench.action.files.saveAll');
      await vscode.commands.executeCommand('workbench.action.closeAllEditors');
    });
    // VS Code shows at most three toasts in 800 ms, and the last test's would count.
    await sleep(900);
  }

  /** Keeps a picture of the screen in $SCREENSHOTS, if that names a folder. */
  async keepScreenshot(name) {
    const folder = process.env.SCREENSHOTS;
    if (!folder) return;
    mkdirSync(folder, { recursive: true });
    await this.page.screenshot({ path: join(folder, `${name.replace(/\W+/g, '-').slice(0, 60)}.png`) });
  }
}
