import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { InputError } from '@tranche/contracts';
import { startNatsCluster, storageAllowance } from '@tranche/nats-server';
import { Command } from 'commander';
import { createLog, runService, type Service } from '../apps/cli/src/actions/service';
import { DEMO_SCENARIO, PACKAGE_ROOT } from '../apps/cli/src/bundled';
import { portNumber } from '../apps/cli/src/flags';

const { store, port, httpPort } = new Command('npm run cluster --')
  .description('Runs the cluster of docker-compose.yml as local processes, until Ctrl-C.')
  .option('--store <dir>', 'where the servers keep their data', '.tranche-cluster')
  .option('--port <n>', 'the first of three NATS ports; 0 takes free ones', portNumber, 4222)
  .option('--http-port <n>', 'the first of two HTTP ports; 0 takes free ones', portNumber, 8081)
  .parse()
  .opts<{ store: string; port: number; httpPort: number }>();

interface Started {
  readonly readyLine: string;
  readonly ended: Promise<unknown>;
}

async function startTranche(service: Service, name: string, args: string[]): Promise<Started> {
  const child = spawn(process.execPath, [join(PACKAGE_ROOT, 'dist', 'tranche.js'), ...args], {
    // Out of the terminal's reach, so that Ctrl-C stops the parts in order.
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  process.once('exit', () => child.kill('SIGKILL'));
  createInterface({ input: child.stderr }).on('line', (line) => console.error(`${name} | ${line}`));
  const ended = once(child, 'close');
  service.onStop(() => (child.kill(), ended));
  const failed = ended.then(() => Promise.reject(new InputError(`${name} ended before it was ready`)));
  const [readyLine] = await Promise.race([once(createInterface({ input: child.stdout }), 'line'), failed]);
  console.error(`${name} | ${readyLine} (process ${child.pid})`);
  void ended.then(() => console.error(`${name} | ended`));
  return { readyLine, ended };
}

// A closed terminal reaches this process alone, and exiting ends the others.
process.on('SIGHUP', () => process.exit(1));

await runService(async (service) => {
  await mkdir(store, { recursive: true });
  // The three servers share one disk.
  const storageLimit = `${Math.floor((await storageAllowance(store)) / 2 ** 20)}MB`;
  const ports = [0, 1, 2].map((index) => port && port + index);
  const cluster = await startNatsCluster({ store, ports, detached: true, log: createLog() });
  service.onStop(() => cluster.stop());
  const servers = ['--servers', cluster.urls.join(',')];
  const nodes: Started[] = [];
  for (const [index, name] of ['node-1', 'node-2'].entries()) {
    const flags = ['--name', name, '--storage-limit', storageLimit, '--http-port', `${httpPort && httpPort + index}`];
    nodes.push(await startTranche(service, name, ['node', ...servers, ...flags]));
  }
  await startTranche(service, 'replay', ['replay', DEMO_SCENARIO, ...servers]);
  const httpUrls = nodes.map(({ readyLine }) => /http:\S+/.exec(readyLine)?.[0]);
  console.log(`ready: NATS on ${cluster.urls.join(',')}, HTTP on ${httpUrls.join(' and ')}, store in ${store}`);
  // One node may be ended to watch the other take over.
  await Promise.all(nodes.map(({ ended }) => ended));
  throw new InputError('both nodes have ended');
}).catch((error: unknown) => {
  if (!(error instanceof InputError)) throw error;
  console.error(`error: ${error.message}`);
  process.exit(2);
});
