import { connect, RefusedError } from '@tranche/client';
import { messageOf, refusal, type Reply, type Setup } from '@tranche/contracts';
import { loadScenario, openMarketData, type Scenario } from '@tranche/datafiles';
import { unavailable, type CommandRunner } from '@tranche/engine';
import { joinCluster, startLiveFeed, startReplay, type ClusterLink, type RunningFeed } from '@tranche/node';
import { loadAlgorithms } from './algorithm-modules';
import { prepareFactors } from './factor-modules';
import { loadLiveScenario } from './live-scenario';
import { createLog, runService, type Service } from './service';

export interface ReplayFlags {
  readonly servers?: string;
  readonly speed?: number;
}

export function replay(path: string, { servers, speed = 1 }: ReplayFlags): Promise<never> {
  return runService(async (service) => {
    const scenario = await loadScenario(path);
    const setup = await setupOf(scenario);
    const data = await openMarketData(scenario.data, setup.instruments, { statistics: setup.factors !== undefined });
    service.onStop(() => data.close());
    await feedCluster(service, servers, `replaying ${data.eventCount} events at ${speed}×`, (link, call) =>
      startReplay(link, { ...scenario, setup, data, speed, call }),
    );
  });
}

export function feed(path: string, { servers }: ReplayFlags): Promise<never> {
  return runService(async (service) => {
    const scenario = await loadLiveScenario(path);
    const setup = await setupOf(scenario);
    const venues = scenario.live.map(({ venue }) => venue).join(', ');
    await feedCluster(service, servers, `feeding live data of ${venues}`, (link, call) =>
      startLiveFeed(link, { ...scenario, setup, call }),
    );
  });
}

async function setupOf(scenario: Scenario): Promise<Setup> {
  // Only a strategy's order template is checked against the algorithms here.
  const algorithms = await loadAlgorithms(scenario.setup.strategies?.length ? scenario.algorithms : []);
  return (await prepareFactors(scenario, algorithms)).setup;
}

async function feedCluster(
  service: Service,
  servers: string | undefined,
  activity: string,
  start: (link: ClusterLink, call: CommandRunner['call']) => Promise<RunningFeed>,
): Promise<void> {
  const link = await joinCluster({ servers }, createLog());
  service.onStop(() => link.connection.close());
  // Nodes never answer into their own inboxes, so commands go over a client's connection.
  const client = await connect({ servers });
  service.onStop(() => client.close());
  const running = await start(link, (operation, body) =>
    client
      .call<Reply<object>>(operation, body)
      .catch((error: unknown) =>
        error instanceof RefusedError ? refusal(error.code, error.message, error.field) : unavailable(messageOf(error)),
      ),
  );
  // Closing the client first cuts short a command that is still being retried.
  service.onStop(() => Promise.all([running.stop(), client.close()]));
  console.log(`ready: ${activity}`);
  await running.ended;
}
