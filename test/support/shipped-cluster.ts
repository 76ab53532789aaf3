import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { connect as dial } from 'node:net';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { connect as dialTls } from 'node:tls';
import { findNatsServer } from '@tranche/nats-server';
import { vi } from 'vitest';
import { parse } from 'yaml';
import { lastingPort } from './ports';
import { silentLog } from './servers';

/** Unquoted, NATS would read these as a number, as cut short and as a variable. */
export const passwords = { node: '12345678', trader: 'a b#c,d;"e"\\', viewer: '$HOME' };

/** Three servers on loopback, run from a file of infra/nats with the passwords passed as docker-compose.yml does. */
export async function startShippedCluster(config: string) {
  const command = await findNatsServer(silentLog);
  const folder = await mkdtemp(join(tmpdir(), 'tranche-shipped-'));
  const tls = config.includes('tls') ? makeCertificate(folder) : undefined;
  const address = async () => `127.0.0.1:${await lastingPort()}`;
  const members = await Promise.all(
    ['nats-1', 'nats-2', 'nats-3'].map(async (name) => ({
      name,
      listen: await address(),
      route: await address(),
      monitor: await address(),
    })),
  );
  const shared = await composeEnvironment();
  const children = members.map(({ name, listen, route, monitor }) => {
    const env = {
      ...process.env,
      ...shared,
      NATS_NAME: name,
      NATS_LISTEN: `'${listen}'`,
      NATS_ROUTE_LISTEN: `'${route}'`,
      NATS_MONITOR: `'${monitor}'`,
      NATS_STORE: `'${join(folder, name)}'`,
      NATS_ROUTES: members.reduce((text, to) => text.replace(`${to.name}:6222`, to.route), shared['NATS_ROUTES']!),
      NATS_TLS_CERT: `'${tls?.certFile}'`,
      NATS_TLS_KEY: `'${tls?.keyFile}'`,
      NATS_TLS_CA: `'${tls?.caFile}'`,
      NATS_TLS_VERIFY: 'true',
    };
    const child = spawn(command, ['--config', resolve('infra/nats', config)], { env, stdio: 'ignore' });
    return { child, exited: once(child, 'exit') };
  });
  const stop = async () => {
    for (const { child } of children) child.kill('SIGKILL');
    await Promise.all(children.map(({ exited }) => exited));
    await rm(folder, { recursive: true });
  };
  const healthy = async ({ monitor }: { monitor: string }) => {
    if (!(await fetch(`http://${monitor}/healthz`)).ok) throw new Error(`${monitor} is not healthy`);
  };
  try {
    await vi.waitFor(() => Promise.all(members.map(healthy)), { timeout: 60_000, interval: 100 });
  } catch (error) {
    await stop();
    throw error;
  }
  return { members, tls, stop, routeGreeting: () => routeGreeting(members[0]!.route, tls) };
}

async function routeGreeting(address: string, tls?: ReturnType<typeof makeCertificate>): Promise<string> {
  const target = { host: '127.0.0.1', port: Number(address.split(':')[1]) };
  const [cert, key] = tls ? [await readFile(tls.certFile), await readFile(tls.keyFile)] : [];
  const socket = tls ? dialTls({ ...target, cert, key, ca: cert }) : dial(target);
  return String(await once(socket, 'data').finally(() => socket.destroy()));
}

async function composeEnvironment(): Promise<Record<string, string>> {
  const secrets: Record<string, string> = { ...passwords, route: '0123abcd' };
  const compose = parse(await readFile('docker-compose.yml', 'utf8'));
  return Object.fromEntries(
    Object.entries<string>(compose['x-nats-environment']).map(([name, value]) => [
      name,
      value.replace(/\$\{TRANCHE_(\w+)_PASSWORD:\?[^}]*\}/g, (_, user) => secrets[user.toLowerCase()]!),
    ]),
  );
}

function makeCertificate(folder: string) {
  const options = 'req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=localhost -keyout key.pem -out cert.pem';
  const names = ['-addext', 'subjectAltName=IP:127.0.0.1,DNS:localhost'];
  execFileSync('openssl', [...options.split(' '), ...names], { cwd: folder, stdio: 'ignore' });
  return { caFile: join(folder, 'cert.pem'), certFile: join(folder, 'cert.pem'), keyFile: join(folder, 'key.pem') };
}
