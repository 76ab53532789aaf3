import { randomInt } from 'node:crypto';
import getPort, { portNumbers } from 'get-port';

const FIRST_PORT = 10_000;
const PORTS_PER_WORKER = 200;
const WORKERS = 50;

/**
 * For a program that binds it later, or again after a restart. The system hands out no port this low, and each worker
 * has its own range, so nothing takes it meanwhile.
 */
export function lastingPort(): Promise<number> {
  const first = FIRST_PORT + PORTS_PER_WORKER * (Number(process.env['VITEST_POOL_ID'] ?? 0) % WORKERS);
  // Another run on this machine has the same ranges.
  const from = first + randomInt(PORTS_PER_WORKER / 2);
  return getPort({ host: '127.0.0.1', port: portNumbers(from, first + PORTS_PER_WORKER - 1) });
}
