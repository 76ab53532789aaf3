import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import type { Measurement } from '../measurement';
import { folderOf, markerOf, type PythonPeer } from './catalog';

const run = promisify(execFile);
const PEER_TIMEOUT_MS = 15 * 60_000;

// Loopback is the only interface, and whatever a peer has started ends with it.
const ISOLATED = [
  ...['--map-root-user', '--net', '--pid', '--mount-proc', '--kill-child'],
  ...['sh', '-c', 'ip link set lo up && exec "$@"', 'sh'],
];

export interface PeerRun {
  peer: string;
  command: string[];
  /** For a server: it runs in a network namespace, or not at all. */
  isolated?: boolean;
}

/** What the peer prints as its last line, or why it is missing. A peer that is there and fails is an error. */
export async function runPeer<Report>({ peer, command, isolated }: PeerRun): Promise<Report | string> {
  if (!existsSync(markerOf(peer))) return `not installed: npm run bench:peers -- ${peer}`;
  if (isolated && !(await run('unshare', [...ISOLATED, 'true']).catch(() => false)))
    return 'needs a network namespace: Linux with unshare and ip';
  const [program, ...args] = isolated ? ['unshare', ...ISOLATED, ...command] : command;
  const { stdout } = await run(program!, args, { timeout: PEER_TIMEOUT_MS, killSignal: 'SIGKILL', maxBuffer: 2 ** 26 });
  return JSON.parse(stdout.trimEnd().split('\n').at(-1)!);
}

/** Says how many times better our figure is than the peer's: a rate by being higher, a time by being lower. */
export function verdict(ours: Measurement, theirs: number, target?: number): string {
  const ratio = ours.unit.endsWith('/s') ? ours.value / theirs : theirs / ours.value;
  const speed = `Tranche is ${ratio.toFixed(2)}× as fast`;
  return target ? `${speed}: ${ratio >= target ? 'meets' : 'misses'} the target of ${target}×` : speed;
}

export function runPython<Report>(peer: PythonPeer, script: string, job: object, isolated = false) {
  const path = fileURLToPath(new URL(script, import.meta.url));
  // The prefix keeps compiled files out of the source tree.
  const python = [`${folderOf(peer)}/bin/python`, '-X', `pycache_prefix=${folderOf(peer)}/compiled`];
  return runPeer<Report>({ peer, command: [...python, path, JSON.stringify(job)], isolated });
}
