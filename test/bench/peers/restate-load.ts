// Starts Restate and its service, loads them and prints the figures. Only for a namespace: see restate.ts.
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { AT_ONCE, CommandLoad, inParallel, measureLoad, STATE_AFTER } from '../command-load';
import { folderOf } from './catalog';
import type { RestateReport } from './restate';
import { requirePeer, SERVICE_PORT } from './restate-packages';

const START_SECONDS = 120;
const SERVICE = fileURLToPath(new URL('restate-service.ts', import.meta.url));
const SERVER = requirePeer.resolve(`@restatedev/restate-server-linux-${process.arch}/bin/restate-server`);

// Its log is synced before each reply, as by default. What costs time and is not needed for that is off: kept
// journals, metrics, statistics, compression and a log line for each event. On two cores one partition is fastest.
const SETTINGS = {
  RESTATE_BASE_DIR: join(process.argv[2]!, 'restate'),
  RESTATE_BIND_IP: '127.0.0.1',
  RESTATE_ADVERTISED_HOST: '127.0.0.1',
  RESTATE_LISTEN_MODE: 'tcp',
  RESTATE_DISABLE_TELEMETRY: 'true',
  RESTATE_LOG_SERVER__ROCKSDB_DISABLE_WAL_FSYNC: 'false',
  RESTATE_DEFAULT_NUM_PARTITIONS: '1',
  RESTATE_WORKER__MAX_COMMAND_BATCH_SIZE: String(AT_ONCE),
  RESTATE_DEFAULT_JOURNAL_RETENTION: '0s',
  RESTATE_DISABLE_PROMETHEUS: 'true',
  RESTATE_ROCKSDB_PERF_LEVEL: 'disable',
  RESTATE_WORKER__STORAGE__ROCKSDB_DISABLE_STATISTICS: 'true',
  RESTATE_LOG_SERVER__ROCKSDB_DISABLE_STATISTICS: 'true',
  RESTATE_LOG_SERVER__ROCKSDB_DISABLE_WAL_COMPRESSION: 'true',
  RESTATE_NETWORKING__DISABLE_COMPRESSION: 'true',
  RESTATE_LOG_FILTER: 'error',
  RESTATE_LOGGING: 'ERROR',
};

const { Pool } = requirePeer('undici');
const [admin, ingress] = [9070, 8080].map((port) => new Pool(`http://127.0.0.1:${port}`, { connections: AT_ONCE }));

async function post(pool: typeof ingress, path: string, body: object) {
  const headers = { 'content-type': 'application/json' };
  const reply = await pool.request({ method: 'POST', path, headers, body: JSON.stringify(body) });
  if (reply.statusCode >= 300) throw new Error(`${path}: ${reply.statusCode} ${await reply.body.text()}`);
  return reply.body.json();
}

async function onceUp(attempt: () => Promise<unknown>): Promise<unknown> {
  for (const endAt = Date.now() + START_SECONDS * 1_000; ; await sleep(200)) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > endAt) throw error;
    }
  }
}

const versionOf = (name: string): string =>
  JSON.parse(readFileSync(`${folderOf('restate')}/node_modules/@restatedev/${name}/package.json`, 'utf8')).version;

if (process.pid !== 1) throw new Error('Run this through `npm run bench -- commands`, which isolates it');
const start = (program: string, ...args: string[]) =>
  spawn(program, args, { env: { ...process.env, ...SETTINGS }, stdio: ['ignore', 2, 2] });
start(SERVER, '--no-logo');
start(process.execPath, '--import', 'tsx', SERVICE);
await onceUp(() => post(admin, '/deployments', { uri: `http://127.0.0.1:${SERVICE_PORT}` }));
await inParallel(AT_ONCE, AT_ONCE, (order) => onceUp(() => post(ingress, `/order/${order}/create`, {})));

const sent = new Array<number>(AT_ONCE).fill(0);
const load = new CommandLoad(AT_ONCE, async (type, order) => {
  const { value } = await post(ingress, `/order/${order}/send`, { event: { type } });
  if (value !== STATE_AFTER[type]) throw new Error(`${type} left a machine in ${value}`);
  sent[order]!++;
});
const rows = await measureLoad('Restate', AT_ONCE, load);

await inParallel(AT_ONCE, AT_ONCE, async (order) => {
  const { value, context } = await post(ingress, `/order/${order}/snapshot`, {});
  if (context.transitions !== sent[order] || value !== STATE_AFTER[sent[order]! % 2 ? 'pause' : 'resume'])
    throw new Error(`After ${sent[order]} commands a machine is in ${value} with ${context.transitions} transitions`);
});

const version = `${versionOf('restate-server')}, XState adapter ${versionOf('xstate')}`;
process.stdout.write(`${JSON.stringify({ version, rows } satisfies RestateReport)}\n`, () => process.exit());
