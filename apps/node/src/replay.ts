import { InputError, type Setup } from '@tranche/contracts';
import type { MarketData } from '@tranche/datafiles';
import { Replay, schedule, type ReplayOptions, type ScenarioCommand } from '@tranche/engine';
import { Stopped, type Log } from '@tranche/runtime';
import { EventPublisher } from './event-publisher';
import { patiently, type ClusterLink } from './join-cluster';

export interface ReplayInput extends Pick<ReplayOptions, 'headStart' | 'call' | 'directory'> {
  readonly setup: Setup;
  readonly data: MarketData;
  readonly commands: readonly ScenarioCommand[];
  readonly speed: number;
}

export interface RunningFeed {
  /** Settles when it has been stopped, or has failed. */
  readonly ended: Promise<void>;
  stop(): Promise<void>;
}

export function warnOfRefusal(log: Log): ReplayOptions['onReply'] {
  return ({ operation, index }, reply) => {
    if (!reply.ok) log.warn({ operation, command: index + 1, ...reply.error }, 'a scenario command was refused');
  };
}

/** Resolves when the cluster has the scenario's settings and its first books. */
export async function startReplay({ connection, ports }: ClusterLink, input: ReplayInput): Promise<RunningFeed> {
  const { data, speed, headStart, call, directory } = input;
  const { eventCount, firstTime, firstBookTime, lastTime } = data;
  if (firstTime === null || firstBookTime === null || lastTime === null) {
    throw new InputError("the scenario's data holds no order book for its instruments, so there is nothing to replay");
  }
  const setup = { ...input.setup, dataEndsAt: data.endsAt };
  const events = new EventPublisher(connection);
  let stopped = false;
  const replay = await patiently('load the scenario', () =>
    Replay.start(ports, {
      setup,
      data: { eventCount, firstTime, lastTime },
      tapes: data.tapes(),
      commands: schedule(input.commands, firstBookTime),
      speed,
      headStart,
      call,
      directory,
      isStopped: () => stopped,
      onFrame: ({ tape }) => events.publishBooks(tape, setup.instruments),
      onReply: warnOfRefusal(ports.log),
    }),
  );
  const ended = replay.run().catch((error: unknown) => {
    if (!(error instanceof Stopped)) throw error;
  });
  return {
    ended,
    stop() {
      stopped = true;
      return ended;
    },
  };
}
