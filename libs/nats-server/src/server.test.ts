import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { cp, mkdtemp, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InputError } from '@tranche/contracts';
import { connect } from 'nats';
import { afterEach, beforeEach, expect, onTestFinished, test } from 'vitest';
import { lastingPort } from '../../../test/support/ports';
import { PID_FILE, startNatsServer, type NatsServer, type NatsServerOptions } from './index';
import { processInfo } from './process-info';

const log = { debug() {}, info() {}, warn() {} };
const servers: NatsServer[] = [];
let folder: string;
let store: string;

beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), 'tranche-nats-'));
  store = join(folder, 'store');
});

afterEach(async () => {
  await Promise.all(servers.splice(0).map((server) => server.kill()));
  await rm(folder, { recursive: true });
});

async function start(options: Partial<NatsServerOptions> = {}) {
  const server = await startNatsServer({ store, port: 0, log, ...options });
  servers.push(server);
  return server;
}

/** Appends one message, and returns how many the store then holds. */
async function append(port: number) {
  const client = await connect({ servers: `127.0.0.1:${port}` });
  await (await client.jetstreamManager()).streams.add({ name: 'KEPT', subjects: ['kept'] });
  const { seq } = await client.jetstream().publish('kept');
  await client.close();
  return seq;
}

test('listens on loopback, syncs every write and names its process in the store', async () => {
  const server = await start({
    extraConfig: 'accounts { SYS { users: [{ user: a, password: b }] } }, system_account: SYS',
  });
  const client = await connect({ servers: server.url, user: 'a', pass: 'b' });
  const { data } = (await client.request('$SYS.REQ.SERVER.PING.VARZ')).json<{ data: unknown }>();
  await client.close();
  expect(data).toMatchObject({ host: '127.0.0.1', port: server.port, jetstream: { config: { sync_always: true } } });
  expect(await readFile(join(store, PID_FILE), 'utf8')).toBe(String(server.pid));
  await server.stop();
  expect(existsSync(join(store, PID_FILE))).toBe(false);
});

test('keeps its data through SIGKILL in a store whose path has odd characters', async () => {
  store = join(folder, `a "b" 'c' $HOME #[*]{\\x} 价\nport: 1`);
  const first = await start({ port: await lastingPort() });
  await append(first.port);
  await first.kill();
  expect(await append((await start({ port: first.port })).port)).toBe(2);
  expect(existsSync(join(store, 'jetstream'))).toBe(true);
});

test('names a port that is in use, and leaves the store free', async () => {
  const { port } = await start({ store: join(folder, 'other') });
  await expect(start({ port })).rejects.toThrow(`Port ${port} is in use`);
  expect(await append((await start()).port)).toBe(1);
});

test('names a bad port, a bad setting and a store that is a file', async () => {
  await expect(start({ port: 70_000 })).rejects.toThrow('from 0 to 65535');
  await expect(start({ extraConfig: 'colour: red' })).rejects.toThrow('unknown field "colour"');
  await writeFile(join(folder, 'file'), '');
  await expect(start({ store: join(folder, 'file') })).rejects.toThrow('must be a folder');
});

test('gives a store to one of several callers that come at once', async () => {
  const results = await Promise.allSettled([start(), start(), start()]);
  expect(results.flatMap((result) => (result.status === 'rejected' ? [result.reason] : []))).toEqual([
    expect.any(InputError),
    expect.any(InputError),
  ]);
  expect(await append(servers[0]!.port)).toBe(1);
});

test('knows a store in use under another path, and tells it from a copy', async () => {
  const original = await start();
  await symlink(store, join(folder, 'link'));
  await expect(start({ store: join(folder, 'link') })).rejects.toThrow('in use by another Tranche');
  await cp(store, join(folder, 'copy'), { recursive: true });
  await start({ store: join(folder, 'copy') });
  expect(await append(original.port)).toBe(1);
});

test('leaves alone another program that has come by the recorded process id', async () => {
  await (await start()).stop();
  const bystander = spawn(process.execPath, ['-e', 'process.stdin.resume()']);
  onTestFinished(() => void bystander.kill());
  await writeFile(join(store, PID_FILE), String(bystander.pid));
  await start();
  expect((await processInfo(bystander.pid!))?.command).toContain('stdin.resume');
});

test('refuses the store of a frozen owner, and takes over from its orphan once it is killed', async () => {
  const script = `
    const { startNatsServer } = await import(${JSON.stringify(new URL('./index.ts', import.meta.url))});
    const { pid, port } = await startNatsServer({ store: process.argv[1], port: ${await lastingPort()}, log: { debug() {}, info() {}, warn() {} } });
    console.log(JSON.stringify({ pid, port }));`;
  const owner = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script, store]);
  onTestFinished(() => void owner.kill('SIGKILL'));
  const orphan = JSON.parse(String(await once(owner.stdout, 'data')));
  await append(orphan.port);

  owner.kill('SIGSTOP');
  const refusal = await start().catch((error) => error);
  owner.kill('SIGKILL');
  await once(owner, 'exit');
  const successor = await start({ port: orphan.port });

  expect(refusal.message).toContain(`in use by another Tranche (process ${owner.pid})`);
  expect((await processInfo(orphan.pid))?.command ?? '').not.toContain('nats-server');
  expect(await append(successor.port)).toBe(2);
});
