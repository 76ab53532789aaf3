import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, mkdtemp, readdir, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { InputError } from '@tranche/contracts';
import { beforeEach, expect, test, vi } from 'vitest';
import { assertSafeVersion, findNatsServer, PINNED_VERSION } from './index';
import { RELEASE_NAME } from './install';

const log = { debug() {}, info() {}, warn() {} };
const archiveName = `${RELEASE_NAME}.tar.gz`;
let folder: string;
let places: { cache: string; release: string };
let published: Map<string, string | Buffer>;
let downloads: string[];

const program = (path: string, script: string) =>
  writeFile(join(folder, path), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
const fakeServer = (path: string, version: string) => program(path, `echo nats-server: v${version}`);
const find = () => findNatsServer(log, places);

// A machine with only tar and gzip on PATH, and a stand-in for the release page.
beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), 'tranche-find-'));
  await Promise.all(['bin', RELEASE_NAME].map((name) => mkdir(join(folder, name))));
  for (const tool of ['tar', 'gzip']) {
    await symlink(String(execFileSync('sh', ['-c', `command -v ${tool}`])).trim(), join(folder, 'bin', tool));
  }
  vi.stubEnv('PATH', join(folder, 'bin')).stubEnv('NATS_SERVER', undefined);

  await fakeServer(`${RELEASE_NAME}/nats-server`, PINNED_VERSION);
  const archive = execFileSync('tar', ['-czf', '-', RELEASE_NAME], { cwd: folder });
  const sums = `${'0'.repeat(64)}  other.zip\n${createHash('sha256').update(archive).digest('hex')}  ${archiveName}\n`;
  published = new Map(Object.entries({ [`/${archiveName}`]: archive, '/SHA256SUMS': sums }));
  downloads = [];
  const site = createServer(({ url = '' }, response) => {
    downloads.push(url);
    response.writeHead(published.has(url) ? 200 : 404).end(published.get(url));
  }).listen(0, '127.0.0.1');
  await once(site, 'listening');
  places = { cache: join(folder, 'my cache'), release: `http://127.0.0.1:${(site.address() as AddressInfo).port}` };

  return async () => {
    vi.unstubAllEnvs();
    site.close();
    await rm(folder, { recursive: true });
  };
});

test.each(['2.11.0', 'v2.15.3', '2.100.1', '3.0.0-RC.1'])('version %s is safe', (version) => {
  expect(() => assertSafeVersion(version)).not.toThrow();
});

test.each(['2.9.10', '2.10.29', '1.12.0', 'unknown'])('version %s is refused', (version) => {
  expect(() => assertSafeVersion(version)).toThrow('needs 2.11 or newer');
});

test('prefers NATS_SERVER to PATH, and PATH to an install', async () => {
  await fakeServer('bin/nats-server', '2.14.0');
  expect(await find()).toBe('nats-server');
  await fakeServer('mine', '2.14.0');
  vi.stubEnv('NATS_SERVER', relative('.', join(folder, 'mine')));
  expect(await find()).toBe(join(folder, 'mine'));
  expect(downloads).toEqual([]);
});

test('refuses a NATS_SERVER that is missing, is another program or is too old', async () => {
  vi.stubEnv('NATS_SERVER', join(folder, 'mine'));
  await expect(find()).rejects.toThrow(InputError);
  await program('mine', 'echo hello');
  await expect(find()).rejects.toThrow('must name a nats-server');
  await fakeServer('mine', '2.9.10');
  await expect(find()).rejects.toThrow(/2\.9\.10.*needs 2\.11/);
});

test('passes over an old server on PATH, and downloads once for all callers', async () => {
  await fakeServer('bin/nats-server', '2.9.10');
  const found = [...(await Promise.all([find(), find(), find()])), await find()];
  expect(new Set(found)).toEqual(new Set([join(places.cache, 'nats-server')]));
  expect(String(execFileSync(found[0]!))).toContain(PINNED_VERSION);
  expect(downloads).toEqual(['/SHA256SUMS', `/${archiveName}`]);
  expect(await readdir(places.cache)).toEqual(['nats-server']);
});

test('builds the pinned version with Go where Go is present', async () => {
  await program('bin/go', 'echo "$@" > "$GOBIN/nats-server"');
  expect(await readFile(await find(), 'utf8')).toBe(`install github.com/nats-io/nats-server/v2@v${PINNED_VERSION}\n`);
  expect(downloads).toEqual([]);
});

test('downloads when Go fails half way', async () => {
  await program('bin/go', 'echo broken > "$GOBIN/nats-server"; exit 1');
  expect(String(execFileSync(await find()))).toContain(PINNED_VERSION);
});

test('keeps nothing of an archive whose checksum is wrong', async () => {
  published.set(`/${archiveName}`, 'altered');
  await expect(find()).rejects.toThrow('checksum');
  expect(await readdir(places.cache)).toEqual([]);
});

test('says what to do when the release cannot be had', async () => {
  published.clear();
  await expect(find()).rejects.toThrow(/status 404.*NATS_SERVER/);
});
