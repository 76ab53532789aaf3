import { EventField, EventKind, MILLISECOND, type Setup, type Tape } from '@tranche/contracts';
import { emptyBooks, LiveFeed, type LiveFeedOptions, type ScenarioCommand } from '@tranche/engine';
import type { Exchanges } from '@tranche/exchanges';
import { EventPublisher } from './event-publisher';
import { patiently, type ClusterLink } from './join-cluster';
import { warnOfRefusal, type RunningFeed } from './replay';

/** As often as a replay publishes. */
const PUBLISH_MS = 25;
/** A market that stays closed must not keep the others from trading. */
const FIRST_BOOKS_MS = 15_000;

export interface LiveInput extends Pick<LiveFeedOptions, 'call' | 'directory'> {
  readonly setup: Setup;
  readonly exchanges: Exchanges;
  readonly commands: readonly ScenarioCommand[];
}

/** Resolves when the cluster has the scenario's settings and its first books. */
export async function startLiveFeed({ connection, ports }: ClusterLink, input: LiveInput): Promise<RunningFeed> {
  const { setup, exchanges, call, directory } = input;
  let stopped = false;
  const feed = await patiently('load the scenario', () =>
    LiveFeed.start(ports, {
      setup,
      call,
      directory,
      wallClock: () => Date.now() * MILLISECOND,
      isStopped: () => stopped,
      onReply: warnOfRefusal(ports.log),
    }),
  );
  const events = new EventPublisher(connection);
  const unpublished = new Map<number, Tape>();
  const publish = (): void => {
    for (const book of unpublished.values()) events.publishBooks(book, setup.instruments);
    unpublished.clear();
  };
  const onTape = (tape: Tape): void => {
    feed.take(tape);
    if (tape[EventField.kind] !== EventKind.book) return;
    if (unpublished.size === 0) ports.clock.after(PUBLISH_MS, publish);
    unpublished.set(tape[EventField.instrument]!, tape);
  };
  const stream = exchanges.stream(setup.instruments, { onTape }, ports.log);
  const running = feed.run().finally(() => stream.stop());
  const patience = new Promise<void>((resolve) => ports.clock.after(FIRST_BOOKS_MS, resolve));
  await Promise.race([running, Promise.race([stream.whole, patience]).then(() => feed.delivered())]);
  const ended = Promise.all([running, feed.runCommands(input.commands)]).then(() => undefined);
  return {
    ended,
    stop() {
      stopped = true;
      // First, so that no book follows the empty ones that the feed ends with.
      stream.stop();
      unpublished.clear();
      events.publishBooks(emptyBooks(setup, Date.now() * MILLISECOND), setup.instruments);
      return running.catch(() => undefined);
    },
  };
}
