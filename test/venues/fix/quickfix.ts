import { execFile, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdir } from 'node:fs/promises';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import { exclusively } from '../../../libs/nats-server/src/exclusively';
import { lastingPort } from '../../support/ports';
import { scratchFolder } from '../../support/scratch';

const SOURCE = fileURLToPath(new URL('acceptor', import.meta.url));
const PROGRAM = fileURLToPath(new URL('../../../.peers/quickfix-acceptor', import.meta.url));

export const hasGo = spawnSync('go', ['version']).status === 0;

/** A message's values by tag. */
export type Tags = Record<number, string>;

const tagsOf = (text: string): Tags =>
  Object.fromEntries(text.split('\x01').map((field) => [field.split('=')[0], field.slice(field.indexOf('=') + 1)]));

/** Gives the path of QuickFIX's own dictionary. */
async function build() {
  const go = (...args: string[]) => promisify(execFile)('go', args, { cwd: SOURCE });
  await mkdir(dirname(PROGRAM), { recursive: true });
  // A second build at the same time would replace the program while the first worker starts it.
  await exclusively(dirname(PROGRAM), () => go('build', '-buildvcs=false', '-o', PROGRAM, '.'));
  const { stdout } = await go('list', '-m', '-f', '{{.Dir}}', 'github.com/quickfixgo/quickfix');
  return join(stdout.trim(), 'spec', 'FIX44.xml');
}

// On import, since a first build takes longer than a test may.
const dictionary = hasGo && (await build());

/** QuickFIX/Go on loopback, until the calling test ends. */
export async function startQuickFix(onRequest: (request: Tags) => void, { tls = false, password = '' } = {}) {
  const [folder, port] = [await scratchFolder(), await lastingPort()];
  const flags = [`-port=${port}`, `-dictionary=${dictionary}`, `-tls=${tls}`, `-password=${password}`];
  const child = spawn(PROGRAM, flags, { cwd: folder, stdio: ['pipe', 'pipe', 'inherit'] });
  const ended = once(child, 'close');
  // A write to an acceptor that has ended shows in what the test waits for.
  child.stdin.on('error', () => undefined);
  onTestFinished(async () => void (child.stdin.end(), await ended));
  /** QuickFIX's own log: every message that reached it or left it, whatever it then made of them. */
  const log = { in: [] as Tags[], out: [] as Tags[] };
  const state = { isLoggedOn: false, logons: 0 };
  await new Promise<void>((resolve, reject) => {
    ended.then(() => reject(new Error('the acceptor has ended')), reject);
    createInterface({ input: child.stdout }).on('line', (line) => {
      const { kind, text } = JSON.parse(line) as { kind: string; text: string };
      if (kind === 'listening') resolve();
      else if (kind === 'request') onRequest(tagsOf(text));
      else if (kind === 'in' || kind === 'out') log[kind].push(tagsOf(text));
      else if (kind !== 'event') state.isLoggedOn = kind === 'logon';
      if (kind === 'logon') state.logons++;
    });
  });
  return {
    log,
    state,
    wire: await startWire(port),
    certificate: join(folder, 'cert.pem'),
    key: join(folder, 'key.pem'),
    send: (message: Tags) => void (child.stdin.writable && child.stdin.write(`${JSON.stringify(message)}\n`)),
  };
}

/** A relay in front of the acceptor, which can lose what is sent either way and drop the connection. */
async function startWire(target: number) {
  const sockets = new Set<Socket>();
  const losing = { toBroker: false, fromBroker: false };
  const lostBytes = { toBroker: 0, fromBroker: 0 };
  const relay = (from: Socket, to: Socket, way: keyof typeof losing) => {
    sockets.add(from.setNoDelay());
    from.on('data', (chunk) => (losing[way] ? (lostBytes[way] += chunk.length) : to.write(chunk)));
    from.on('error', () => undefined).on('close', () => (sockets.delete(from), to.destroySoon()));
  };
  const server = createServer((near) => {
    const far = connect(target, '127.0.0.1');
    relay(near, far, 'toBroker');
    relay(far, near, 'fromBroker');
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  function drop() {
    for (const socket of sockets) socket.destroy();
    losing.toBroker = losing.fromBroker = false;
  }
  onTestFinished(() => void (drop(), server.close()));
  return { port: (server.address() as AddressInfo).port, losing, lostBytes, drop };
}
