import { join, resolve } from 'node:path';
import { InputError } from '@tranche/contracts';
import { openMarketData } from '@tranche/datafiles';
import type { OperationName } from '@tranche/engine';
import { readManifest, writeManifest } from '@tranche/jetstream';
import { startNatsServer } from '@tranche/nats-server';
import { endpointsFrom, openHttp, startLiveFeed, startNode, startReplay, TradingConsole } from '@tranche/node';
import * as z from 'zod';
import { CONSOLE_FILES, DEMO_SCENARIO } from '../bundled';
import { loadAlgorithms } from './algorithm-modules';
import { DEMO_HEAD_START, monitorDemo } from './demo';
import { loadFactorCode, prepareFactors } from './factor-modules';
import { loadAnyScenario } from './live-scenario';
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
const lastRunSchema = z.object({ scenario: z.string() });

async function scenarioPath(given: string | undefined, { demo, store }: UpFlags): Promise<string | undefined> {
  if (given !== undefined && demo) throw new InputError('give a scenario or --demo, not both');
  if (given !== undefined || demo) return resolve(given ?? DEMO_SCENARIO);
  return (await readManifest(join(store, LAST_RUN_FILE), lastRunSchema))?.scenario;
}

export function up(given: string | undefined, flags: UpFlags): Promise<never> {
  return runService(async (service) => {
    const { store, port, speed = 1 } = flags;
    const log = createLog();
    const endpoints = endpointsFrom(process.env);
    const http = await openHttp(flags.httpPort);
    service.onStop(() => http.close());
    const tradingConsole = new TradingConsole(http, CONSOLE_FILES);
    const path = await scenarioPath(given, flags);
    const scenario = path === undefined ? undefined : await loadAnyScenario(path);
    const exchanges = scenario?.exchanges;
    if (exchanges && flags.speed !== undefined)
      throw new InputError('--speed is for a replay, and this scenario is live');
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
      endpoints,
      algorithms,
      factorCode: research?.factorCode ?? (await loadFactorCode([])),
      log,
    });
    // A terminal's Ctrl-C ends the server too, and then there is nothing left to wait for.
    service.onStop(() => Promise.race([node.stop(), server.exited]));

    if (flags.demo) await monitorDemo(node.operations);
    if (path !== undefined && scenario && data) {
      const { gateway, directory } = node.node;
      const input = { ...scenario, ...research, call: (name: OperationName, body: unknown) => gateway[name](body) };
      const feed = await (exchanges
        ? startLiveFeed(node, { ...input, exchanges, directory })
        : startReplay(node, { ...input, directory, data, speed, headStart: flags.demo ? DEMO_HEAD_START : undefined }));
      service.onStop(() => Promise.race([feed.stop(), server.exited]));
      service.dependOn(feed.ended);
      await writeManifest(join(store, LAST_RUN_FILE), { scenario: path });
    } else log.warn('there is no scenario, so no instrument is known yet: load one with "tranche replay"');
    await http.serve(node, tradingConsole.routes(algorithms));
    console.log(`ready: NATS on ${server.url}, HTTP on ${http.url}, store in ${store}`);
    await server.exited;
    throw new InputError('the NATS server has ended');
  });
}
