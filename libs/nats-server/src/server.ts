import { spawn } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { createInterface, type Interface } from 'node:readline';
import { InputError } from '@tranche/contracts';
import { configText, LOOPBACK, type ServerSettings } from './config';
import { findNatsServer } from './find';
import type { Log } from './log';
import { storageAllowance } from './storage-allowance';
import { claimStore, forgetPid } from './store-claim';

export interface NatsServerOptions extends ServerSettings {
  store: string;
  /** Keeps a terminal's Ctrl-C from the server, for a caller that stops it after its clients. */
  detached?: boolean;
  log: Log;
}

export interface NatsServer {
  readonly url: string;
  readonly port: number;
  readonly pid: number;
  readonly storageLimit: number;
  /** Resolves when the process has ended, for whatever reason. It never rejects. */
  readonly exited: Promise<void>;
  /** Shuts down in good order, or by force when that takes too long. */
  stop(): Promise<void>;
  /** Ends it with SIGKILL. */
  kill(): Promise<void>;
}

const STOP_GRACE_MILLISECONDS = 10_000;

/** Starts a JetStream server on loopback that syncs every write, and resolves when it takes connections. */
export async function startNatsServer(options: NatsServerOptions): Promise<NatsServer> {
  const { port, log } = options;
  if (!Number.isInteger(port) || port < 0 || port > 65_535) {
    throw new InputError(`The port must be a whole number from 0 to 65535, not ${port}.`);
  }
  const command = await findNatsServer(log);
  const store = resolve(options.store);
  return claimStore(store, log, async (configFile) => {
    const settled = { ...options, store, storageLimit: options.storageLimit ?? (await storageAllowance(store)) };
    await writeFile(join(store, configFile), configText(settled), { mode: 0o600 });
    return launch(command, configFile, settled);
  });
}

async function launch(
  command: string,
  configFile: string,
  options: NatsServerOptions & { storageLimit: number },
): Promise<NatsServer> {
  const { store, storageLimit, log } = options;
  const child = spawn(command, ['--config', configFile], {
    cwd: store,
    detached: options.detached,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const lines = createInterface({ input: child.stderr });
  lines.on('line', (line) => log[/^\[\d+\] \[(WRN|ERR)\]/.test(line) ? 'warn' : 'debug'](`nats-server ${line}`));
  child.on('error', (error) => log.warn(`nats-server: ${error.message}`));

  const pid = child.pid ?? NaN;
  const killNow = (): void => void child.kill('SIGKILL');
  process.once('exit', killNow);
  const exited = new Promise((resolve) => child.once('close', resolve)).then(() => {
    process.off('exit', killNow);
    forgetPid(store, pid);
  });
  const port = await listening(lines, exited, options);
  return {
    url: `nats://${LOOPBACK}:${port}`,
    port,
    pid,
    storageLimit,
    exited,
    stop() {
      child.kill('SIGTERM');
      const force = setTimeout(killNow, STOP_GRACE_MILLISECONDS);
      return exited.finally(() => clearTimeout(force));
    },
    kill() {
      killNow();
      return exited;
    },
  };
}

/** Follows the server's log until every port is open, and returns the one for clients. */
function listening(lines: Interface, exited: Promise<void>, { cluster, store }: NatsServerOptions): Promise<number> {
  const awaited = new Set(['Server is ready', ...(cluster ? ['Listening for route connections'] : [])]);
  let port = 0;
  let lastWords = '';
  return new Promise((resolve, reject) => {
    lines.on('line', function follow(line) {
      if (line && !line.includes('[INF]')) lastWords = line;
      port ||= Number(/Listening for client connections on .*:(\d+)$/.exec(line)?.[1]);
      for (const words of awaited) if (line.includes(words)) awaited.delete(words);
      if (awaited.size > 0) return;
      lines.off('line', follow);
      resolve(port);
    });
    exited.then(() => reject(startFailure(lastWords, store)), reject);
  });
}

function startFailure(lastWords: string, store: string): InputError {
  const busyPort = /:(\d+): bind: (address already in use|Only one usage)/.exec(lastWords)?.[1];
  return new InputError(
    busyPort
      ? `Port ${busyPort} is in use. Stop the program that listens there, or choose another port.`
      : `The NATS server did not start on ${store}: ${lastWords || 'it ended without a message'}`,
  );
}
