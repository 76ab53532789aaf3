import { existsSync } from 'node:fs';
import { readFile, rename, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { InputError } from '@tranche/contracts';
import { loadScenario, openMarketData } from '@tranche/datafiles';
import { startNatsServer } from '@tranche/nats-server';
import { openHttp, startNode, startReplay } from '@tranche/node';
import { FORMAT_VERSION, readable, type Versioned } from '@tranche/runtime';
import { DEMO_SCENARIO } from '../bundled';
import { loadAlgorithms } from './algorithm-modules';
import { loadFactorCode, prepareFactors } from './factor-modules';
import { createLog, runService } from './service';

export interface UpFlags {
  readonly demo?: boolean;
  readonly store: string;
  readonly port: number;
  readonly httpPort: number;
  readonly speed?: number;
  readonly storageLimit?: number;
}

/** Only one process can hold a store, so its node can keep one name and need not wait for its old lease to end. */
const NODE_NAME = 'up';
const LAST_RUN_FILE = 'last-run.json';

interface LastRun extends Versioned {
  readonly scenario: string;
}

async function scenarioPath(given: string | undefined, { demo, store }: UpFlags): Promise<string | undefined> {
  if (given !== undefined && demo) throw new InputError('give a scenario or --demo, not both');
  if (given !== undefined || demo) return resolve(given ?? DEMO_SCENARIO);
  const file = join(store, LAST_RUN_FILE);
  return existsSync(file) ? readable(JSON.parse(await readFile(file, 'utf8')) as LastRun).scenario : undefined;
}

async function rememberScenario(store: string, scenario: string): Promise<void> {
  const file = join(store, LAST_RUN_FILE);
  await writeFile(`${file}.new`, JSON.stringify({ version: FORMAT_VERSION, scenario }), { flush: true });
  await rename(`${file}.new`, file);
}

export function up(given: string | undefined, flags: UpFlags): Promise<never> {
  return runService(async (service) => {
    const { store, port, speed = 1 } = flags;
    const log = createLog();
    const http = await openHttp(flags.httpPort);
    service.onStop(() => http.close());
    const path = await scenarioPath(given, flags);
    const scenario = path === undefined ? undefined : await loadScenario(path);
    const algorithms = await loadAlgorithms(scenario?.algorithms ?? []);
    const research = scenario && (await prepareFactors(scenario, algorithms));
    const statistics = scenario?.setup.factors !== undefined;
    const data = scenario && (await openMarketData(scenario.data, scenario.setup.instruments, { statistics }));
    service.onStop(() => data?.close());

    const server = await startNatsServer({ store, port, storageLimit: flags.storageLimit, log });
    service.onStop(() => server.stop());
    const node = await startNode({
      connection: { servers: server.url },
      name: NODE_NAME,
      storageLimit: server.storageLimit,
      metrics: http.metrics,
      algorithms,
      factorCode: research?.factorCode ?? (await loadFactorCode([])),
      log,
    });
    // A terminal's Ctrl-C ends the server too, and then there is nothing left to wait for.
    service.onStop(() => Promise.race([node.stop(), server.exited]));
    const endings = [server.exited.then(() => Promise.reject(new InputError('the NATS server has ended')))];

    if (path !== undefined && scenario && data) {
      const replay = await startReplay(node, {
        ...scenario,
        ...research,
        data,
        speed,
        call: (name, body) => node.node.gateway[name](body),
      });
      service.onStop(() => Promise.race([replay.stop(), server.exited]));
      endings.push(replay.ended as Promise<never>);
      await rememberScenario(store, path);
    } else log.warn('there is no scenario, so no instrument is known yet: load one with "tranche replay"');
    await http.serve(node);
    console.log(`ready: NATS on ${server.url}, HTTP on ${http.url}, store in ${store}`);
    await Promise.race(endings);
  });
}
