import { connect, RefusedError } from '@tranche/client';
import { messageOf, refusal, type Reply } from '@tranche/contracts';
import { loadScenario, openMarketData } from '@tranche/datafiles';
import { unavailable } from '@tranche/engine';
import { joinCluster, startReplay } from '@tranche/node';
import { loadAlgorithms } from './algorithm-modules';
import { prepareFactors } from './factor-modules';
import { createLog, runService } from './service';

export interface ReplayFlags {
  readonly servers?: string;
  readonly speed?: number;
}

export function replay(path: string, { servers, speed = 1 }: ReplayFlags): Promise<never> {
  return runService(async (service) => {
    const log = createLog();
    const scenario = await loadScenario(path);
    // Only a strategy's order template is checked against the algorithms here.
    const algorithms = await loadAlgorithms(scenario.setup.strategies?.length ? scenario.algorithms : []);
    const { setup } = await prepareFactors(scenario, algorithms);
    const data = await openMarketData(scenario.data, setup.instruments, { statistics: setup.factors !== undefined });
    service.onStop(() => data.close());
    const link = await joinCluster({ servers }, log);
    service.onStop(() => link.connection.close());
    // Nodes never answer into their own inboxes, so commands go over a client's connection.
    const client = await connect({ servers });
    service.onStop(() => client.close());
    const call = (operation: string, body: unknown): Promise<Reply<object>> =>
      client
        .call<Reply<object>>(operation, body)
        .catch((error: unknown) =>
          error instanceof RefusedError
            ? refusal(error.code, error.message, error.field)
            : unavailable(messageOf(error)),
        );
    const running = await startReplay(link, { ...scenario, setup, data, speed, call });
    // Closing the client first cuts short a command that is still being retried.
    service.onStop(() => Promise.all([running.stop(), client.close()]));
    console.log(`ready: replaying ${data.eventCount} events at ${speed}×`);
    await running.ended;
  });
}
