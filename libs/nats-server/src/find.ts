import { execFile } from 'node:child_process';
import { basename, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { InputError, messageOf } from '@tranche/contracts';
import envPaths from 'env-paths';
import { installPinned, type InstallPlaces } from './install';
import type { Log } from './log';
import { assertSafeVersion, isSafeVersion, PINNED_VERSION } from './version';

/** Returns the command of a NATS server that is safe to use, and installs one if there is none. */
export async function findNatsServer(log: Log, places: Partial<InstallPlaces> = {}): Promise<string> {
  const named = process.env['NATS_SERVER'];
  if (named) return checkNamed(named);

  const onPath = await versionOf('nats-server').catch(() => undefined);
  if (onPath && isSafeVersion(onPath)) return 'nats-server';
  if (onPath) log.info(`The nats-server on PATH is version ${onPath}, which is too old; using ${PINNED_VERSION}`);

  return installPinned(log, {
    cache: join(envPaths('tranche', { suffix: '' }).cache, `nats-server-v${PINNED_VERSION}`),
    release: `https://github.com/nats-io/nats-server/releases/download/v${PINNED_VERSION}`,
    ...places,
  });
}

async function checkNamed(named: string): Promise<string> {
  // The server runs in its store, where a relative path would mean something else.
  const command = basename(named) === named ? named : resolve(named);
  const version = await versionOf(command).catch((error: unknown) => {
    throw new InputError(`NATS_SERVER must name a nats-server program, but ${named} is not one: ${messageOf(error)}`);
  });
  assertSafeVersion(version, `NATS_SERVER (${named})`);
  return command;
}

async function versionOf(command: string): Promise<string> {
  const { stdout } = await promisify(execFile)(command, ['--version'], { timeout: 30_000 });
  const version = /^nats-server: v(\S+)/.exec(stdout)?.[1];
  if (!version) throw new Error('it reports no nats-server version');
  return version;
}
