import { constants, readFileSync, rmSync } from 'node:fs';
import { access, mkdir, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { InputError, messageOf } from '@tranche/contracts';
import { exclusively } from './exclusively';
import type { Log } from './log';
import { processInfo, type ProcessInfo } from './process-info';

/** In the store. The server writes its process id there before it opens any data. */
export const PID_FILE = 'nats-server.pid';
const OWNER_FILE = 'nats-server-owner.pid';

/**
 * NATS does not lock its store, and two servers on one would corrupt it. `start` runs only when no server has the
 * store open, and must run the server as a child of this process, with `configFile` on its command line.
 */
export async function claimStore<Server>(
  store: string,
  log: Log,
  start: (configFile: string) => Promise<Server>,
): Promise<Server> {
  const configFile = await prepare(store);
  return exclusively(store, async () => {
    await endOrphan(store, configFile, log);
    await writeFile(join(store, OWNER_FILE), String(process.pid));
    return start(configFile);
  });
}

/** Leaves operators no process id that may come to mean another program. */
export function forgetPid(store: string, pid: number): void {
  if (readPid(store, PID_FILE) === pid) rmSync(join(store, PID_FILE), { force: true });
}

/** The config file is named after the folder's identity, which a link or a new name shares and a copy does not. */
async function prepare(store: string): Promise<string> {
  try {
    await mkdir(store, { recursive: true, mode: 0o700 });
    await access(store, constants.W_OK);
    const { dev, ino } = await stat(store, { bigint: true });
    return `nats-server-${dev}-${ino}.conf`;
  } catch (error) {
    throw new InputError(`The store ${store} must be a folder that you can write to: ${messageOf(error)}`);
  }
}

async function endOrphan(store: string, configFile: string, log: Log): Promise<void> {
  const pid = readPid(store, PID_FILE);
  if (!pid) return;
  const serverOnStore = async (): Promise<ProcessInfo | undefined> => {
    const info = await processInfo(pid);
    return info?.command.includes(configFile) ? info : undefined;
  };
  const server = await serverOnStore();
  if (!server) return;
  // An orphan is given a new parent.
  if (server.parent === readPid(store, OWNER_FILE)) {
    throw new InputError(
      `The store ${store} is in use by another Tranche (process ${server.parent}). Stop it, or choose another store.`,
    );
  }
  log.info(`Ending the NATS server (process ${pid}) that an earlier run left on ${store}`);
  try {
    // All that it acknowledged is on disk, and a frozen server would ignore a gentler signal.
    process.kill(pid, 'SIGKILL');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') {
      throw new InputError(`The store ${store} is in use by a NATS server (process ${pid}): ${messageOf(error)}`);
    }
  }
  while (await serverOnStore()) await setTimeout(10);
}

function readPid(store: string, name: string): number | undefined {
  try {
    const pid = Number(readFileSync(join(store, name), 'utf8'));
    return Number.isInteger(pid) && pid > 0 ? pid : undefined;
  } catch (error) {
    // The owner of a server that is ending may delete the file at any moment.
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}
