/**
 * Runs a real VS Code (the code-server build) offline, with a scripted model, for `real_vscode.py`.
 *
 *   node real_vscode.mjs TOOLS WORK
 *
 * `scripts/check_vscode` installs TOOLS. WORK/home becomes HOME. Each line on stdin is a JSON list:
 * the name of one of the functions that `start` returns, and its arguments. Each gets one line back.
 *
 * The model echoes each prompt. For `CALL <end of a tool's name> <JSON>` it calls that tool. All it
 * is sent goes to WORK/model.jsonl. This build keeps in IndexedDB what the desktop keeps in
 * state.vscdb.
 */
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import http from 'node:http';
import { createRequire } from 'node:module';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const [EDITOR, MODEL, BRIDGE] = [18080, 18081, 18082];

function write(file, content) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content));
}

async function until(attempt, what) {
  for (let tries = 0; tries < 360; tries++, await sleep(500)) {
    try { return await attempt(); } catch { /* not yet */ }
  }
  throw new Error(`${what} did not start`);
}

function reply({ messages, tools = [] }) {
  const last = messages.at(-1);
  const text = typeof last.content === 'string' ? last.content : last.content.map(p => p.text).join('');
  if (!tools.length) return { content: 'Scripted title' };
  if (last.role === 'tool') return { content: `The tool said: ${text.slice(0, 300)}` };
  const prompt = text.match(/<userRequest>\s*([^]*?)\s*<\/userRequest>/)?.[1] ?? text;
  const [, ending, json] = prompt.match(/^CALL (\S+) (.*)/) ?? [];
  const name = ending && tools.find(tool => tool.function.name.endsWith(ending))?.function.name;
  if (!name) return { content: `You said: ${prompt}` };
  const call = { index: 0, id: `call_${Date.now()}`, type: 'function', function: { name, arguments: json } };
  return { tool_calls: [call] };
}

function serveModel(log) {
  return http.createServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()));
    fs.appendFileSync(log, JSON.stringify(body) + '\n');
    const delta = { role: 'assistant', ...reply(body) };
    const event = choice => `data: ${JSON.stringify({ id: 'x', choices: [{ index: 0, ...choice }] })}\n\n`;
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.write(event({ delta }));
    response.write(event({ delta: {}, finish_reason: delta.tool_calls ? 'tool_calls' : 'stop' }));
    response.end('data: [DONE]\n\n');
  }).listen(MODEL, '127.0.0.1');
}

/** An extension that evaluates what it is sent, with the `vscode` API in scope. */
const BRIDGE_SOURCE = `const vscode = require('vscode');
exports.activate = () => {
  const server = require('http').createServer(async (request, response) => {
    const code = Buffer.concat(await request.toArray()).toString();
    try { response.end(JSON.stringify({ value: await eval('(async () => {' + code + '})()') })); }
    catch (error) { response.end(JSON.stringify({ error: String(error) })); }
  });
  server.on('error', () => setTimeout(() => server.listen(${BRIDGE}, '127.0.0.1'), 500));
  server.listen(${BRIDGE}, '127.0.0.1');
  exports.deactivate = () => server.close();
};`;

async function start(tools, work) {
  const home = path.join(work, 'home');
  const data = path.join(home, '.local/share/code-server');
  const user = path.join(data, 'User');
  write(`${user}/settings.json`, {
    'workbench.startupEditor': 'none', 'telemetry.telemetryLevel': 'off', 'chat.disableAIFeatures': false,
    'security.workspace.trust.enabled': false, 'workbench.welcomePage.experimentalOnboarding': false,
  });
  const url = `http://127.0.0.1:${MODEL}/v1/chat/completions`;
  const model = { id: 'scripted', name: 'Scripted', url, toolCalling: true, maxInputTokens: 2e5, maxOutputTokens: 8e3 };
  write(`${user}/chatLanguageModels.json`, [{ name: 'Scripted', vendor: 'customendpoint', models: [model] }]);
  write(`${data}/extensions/test.bridge-1.0.0/main.js`, BRIDGE_SOURCE);
  write(`${data}/extensions/test.bridge-1.0.0/package.json`, {
    name: 'bridge', publisher: 'test', version: '1.0.0', engines: { vscode: '^1.100.0' },
    main: 'main.js', activationEvents: ['onStartupFinished'],
  });

  const env = { HOME: home, PATH: `${path.dirname(process.execPath)}:/usr/bin:/bin`, SHELL: '/bin/bash', LANG: 'C.UTF-8' };
  const modelServer = serveModel(path.join(work, 'model.jsonl'));
  const output = fs.openSync(path.join(work, 'code-server.log'), 'a');
  const editor = spawn(process.execPath, [
    path.join(tools, 'code-server/out/node/entry.js'), '--auth=none', `--bind-addr=127.0.0.1:${EDITOR}`,
    '--disable-telemetry', '--disable-update-check', '--disable-workspace-trust',
  ], { env, cwd: home, stdio: ['ignore', output, output], detached: true });
  await until(() => fetch(`http://127.0.0.1:${EDITOR}/healthz`), 'code-server');

  const { chromium } = createRequire(path.resolve(tools) + '/')('playwright-core');
  const browser = await chromium.launchPersistentContext(path.join(work, 'browser'), {
    executablePath: process.env.HANGAR_TEST_CHROMIUM, env, viewport: { width: 1400, height: 900 },
    args: ['--headless', '--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking',
      '--disable-component-update', '--disable-sync'],
  });
  const page = browser.pages()[0];
  page.on('dialog', dialog => dialog.accept());

  async function api(code) {
    const answer = await (await fetch(`http://127.0.0.1:${BRIDGE}`, { method: 'POST', body: code })).json();
    if (answer.error) throw new Error(answer.error);
    return answer.value;
  }
  const command = (...args) => api(`return vscode.commands.executeCommand(...${JSON.stringify(args)})`);
  /** Reads or writes one key of a storage folder's state. Write only while the window is closed. */
  const state = (storage, key, value) => page.evaluate(async ([prefix, key, value]) => {
    const names = (await indexedDB.databases()).map(each => each.name).sort();
    const opening = indexedDB.open(names.find(name => name.startsWith(prefix)) ?? prefix);
    const result = request => new Promise(resolve => request.onsuccess = () => resolve(request.result));
    opening.onupgradeneeded = () => opening.result.createObjectStore('ItemTable');
    const db = await result(opening);
    const table = db.transaction('ItemTable', 'readwrite').objectStore('ItemTable');
    return result(value ? table.put(value, key) : table.get(key)).finally(() => db.close());
  }, [`vscode-web-state-db-${storage}`, key, value]);
  // Or else the Copilot extension stays disabled until someone signs in.
  await page.goto(`http://127.0.0.1:${EDITOR}/healthz`);
  await state('global', 'builtinChatExtensionEnablementMigration', 'true');
  async function closeWindow() {
    if (!page.url().includes('folder=')) return;
    await sleep(6000); // Chats are saved every five seconds.
    await page.goto(`http://127.0.0.1:${EDITOR}/healthz`);
    await sleep(3000);
  }

  return {
    command, state, closeWindow,
    /** The call that the desktop's handler of links makes, but for an editor, not the Chat view. */
    openChat: uri => api(`const resource = vscode.Uri.parse(${JSON.stringify(uri)});
      await vscode.commands.executeCommand('workbench.action.chat.openSessionInEditorGroup', { resource });`),
    text: () => page.locator('.monaco-workbench').innerText(),
    async open(folder) {
      await closeWindow();
      await page.goto(`http://127.0.0.1:${EDITOR}/?folder=${encodeURIComponent(folder)}`, { timeout: 18e4 });
      await until(() => api(`await vscode.extensions.getExtension('GitHub.copilot-chat').activate();
        if (!(await vscode.lm.selectChatModels({ id: 'scripted' })).length) throw 0`), 'The model');
    },
    ask: query => command('workbench.action.chat.open', {
      query, mode: 'agent', modelSelector: { id: 'scripted' }, blockOnResponse: true,
    }),
    async stop() {
      await closeWindow();
      await browser.close();
      process.kill(-editor.pid);
      modelServer.close();
    },
  };
}

const code = await start(...process.argv.slice(2));
try {
  for await (const line of createInterface({ input: process.stdin })) {
    const [name, ...parameters] = JSON.parse(line);
    const answer = await code[name](...parameters).then(value => ({ value }), error => ({ error: error.stack }));
    console.log(JSON.stringify(answer));
  }
} finally {
  await code.stop();
}
process.exit();
