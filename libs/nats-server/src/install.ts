import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, open, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { InputError, messageOf } from '@tranche/contracts';
import { exclusively } from './exclusively';
import type { Log } from './log';
import { PINNED_VERSION } from './version';

export interface InstallPlaces {
  /** The folder that keeps the program. */
  cache: string;
  /** The URL under which the release's archives and its SHA256SUMS lie. */
  release: string;
}

const run = promisify(execFile);
const windows = process.platform === 'win32';
const goArchitectures: Record<string, string> = { x64: 'amd64', ia32: '386', arm: 'arm7', ppc64: 'ppc64le' };
const PROGRAM = windows ? 'nats-server.exe' : 'nats-server';

export const RELEASE_NAME = [
  `nats-server-v${PINNED_VERSION}`,
  windows ? 'windows' : process.platform,
  goArchitectures[process.arch] ?? process.arch,
].join('-');

export async function installPinned(log: Log, places: InstallPlaces): Promise<string> {
  const program = join(places.cache, PROGRAM);
  if (existsSync(program)) return program;
  log.info(`Installing NATS server ${PINNED_VERSION} into ${places.cache}. This happens once and can take minutes`);
  try {
    await mkdir(places.cache, { recursive: true });
    await exclusively(places.cache, async () => {
      if (!existsSync(program)) await install(program, places, log);
    });
  } catch (error) {
    throw new InputError(
      `Could not install NATS server ${PINNED_VERSION}: ${messageOf(error)}. ` +
        'Install it yourself, and put it on PATH or name it in NATS_SERVER.',
    );
  }
  return program;
}

/** The program gets its name only when it is whole and on disk. */
async function install(program: string, { cache, release }: InstallPlaces, log: Log): Promise<void> {
  const staging = await mkdtemp(join(cache, 'staging-'));
  try {
    await compile(staging).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'ENOENT') log.warn(`Go could not build it, so the release is downloaded: ${error.message}`);
      return unpackRelease(release, staging);
    });
    const staged = join(staging, PROGRAM);
    const file = await open(staged, 'r+');
    await file.sync().finally(() => file.close());
    await rename(staged, program);
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}

async function compile(folder: string): Promise<void> {
  await run('go', ['install', `github.com/nats-io/nats-server/v2@v${PINNED_VERSION}`], {
    cwd: folder,
    env: { ...process.env, GOBIN: folder },
  });
}

async function unpackRelease(release: string, folder: string): Promise<void> {
  const name = `${RELEASE_NAME}.${windows ? 'zip' : 'tar.gz'}`;
  const sums = (await download(`${release}/SHA256SUMS`)).toString().split('\n');
  const archive = await download(`${release}/${name}`);
  const sum = createHash('sha256').update(archive).digest('hex');
  if (!sums.includes(`${sum}  ${name}`)) throw new Error(`the checksum of ${name} is not the one in SHA256SUMS`);
  await writeFile(join(folder, name), archive);
  await run('tar', ['-xf', name, '--no-same-owner', '--strip-components=1', `${RELEASE_NAME}/${PROGRAM}`], {
    cwd: folder,
  });
}

async function download(url: string): Promise<Buffer> {
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(300_000) });
    if (!response.ok) throw new Error(`status ${response.status}`);
    return Buffer.from(await response.arrayBuffer());
  } catch (error) {
    throw new Error(`cannot download ${url} (${messageOf((error as Error).cause ?? error)})`);
  }
}
