import type { BrokerState, LinkMessage, Output } from '@tranche/broker';
import { brokerAddress, InputError, type FixVenue } from '@tranche/contracts';
import {
  LAST_RESTORE_KEY,
  readable,
  type Address,
  type JournalRecord,
  type LastRestore,
  type Lifetime,
  type Log,
  type Shard,
} from '@tranche/runtime';
import type { Deployment } from './deployment';
import type { Topology } from './topology';

/** What a connection may do to the shard that it serves. */
export interface BrokerSeat {
  readonly tell: (message: LinkMessage) => void;
  readonly whenStored: (then: () => void) => void;
  readonly log: Log;
}

export interface BrokerConnection {
  write(output: Output): void;
  close(): void;
}

/** Gives the way to connect to a venue. It is called only where a shard has one, so its library can load late. */
export type LoadConnector = () => Promise<(settings: FixVenue, seat: BrokerSeat) => BrokerConnection>;

/**
 * The connections of one shard's brokers. They end with its tenure, and are handed only what the journal has
 * acknowledged in that tenure, so no two owners can send the same message.
 */
export class BrokerConnections {
  private readonly open = new Map<Address, BrokerConnection>();
  private tell: (address: Address, message: LinkMessage) => void = () => undefined;

  static async load(
    life: Lifetime,
    options: { deployment: Deployment; topology: Topology; loadConnector?: LoadConnector },
  ): Promise<BrokerConnections> {
    const { deployment, topology, loadConnector } = options;
    const here =
      deployment.setup.venues?.filter(({ venue }) => topology.shardOf(brokerAddress(venue)) === life.shard) ?? [];
    if (here.length === 0) return new BrokerConnections(life, here);
    const restore = await life.persist('read the last restore', () =>
      life.ports.control.get<LastRestore>(LAST_RESTORE_KEY),
    );
    return new BrokerConnections(life, here, await loadConnector?.(), restore && readable(restore.value));
  }

  private constructor(
    private readonly life: Lifetime,
    private readonly venues: readonly FixVenue[],
    private readonly connect?: Awaited<ReturnType<LoadConnector>>,
    readonly lastRestore?: LastRestore,
  ) {}

  start(shard: Shard, beforeInput: () => void): void {
    const { life, connect } = this;
    if (!connect || life.ended) return;
    this.tell = (address, message) => {
      if (life.ended) return;
      beforeInput();
      shard.notify(address, message);
    };
    const whenStored = (then: () => void): void => shard.answer(undefined, then);
    for (const settings of this.venues) {
      const address = brokerAddress(settings.venue);
      const tell = (message: LinkMessage): void => this.tell(address, message);
      this.open.set(address, connect(settings, { tell, whenStored, log: life.ports.log }));
    }
  }

  stored({ steps }: JournalRecord): void {
    if (this.open.size === 0) return;
    for (const { actor, state } of steps) {
      const output = this.open.has(actor) ? (state as BrokerState | undefined)?.output : undefined;
      if (output) this.open.get(actor)!.write(output);
    }
  }

  /** Logs out, once that is stored, and takes nothing more from the brokers. */
  leave(): void {
    for (const address of this.open.keys()) this.tell(address, { type: 'leaving' });
    this.tell = () => undefined;
  }

  close(): void {
    for (const connection of this.open.values()) connection.close();
    this.open.clear();
  }
}

/** Refuses settings under which real orders would be priced from old data, or mixed up with others in the store. */
export function checkVenues(current: Deployment, { setup, replay }: Deployment): void {
  const unready = replay && setup.venues?.find(({ allowReplay }) => !allowReplay);
  if (unready) {
    throw new InputError(
      `orders for ${unready.venue} would go to a broker at prices from recorded data: use live data, or set allowReplay for a test session`,
    );
  }
  const routeOf = ({ venues }: Deployment['setup'], name: string): string => {
    const found = venues?.find(({ venue }) => venue === name);
    return found ? `the FIX session ${found.senderCompId} to ${found.targetCompId}` : 'the simulator';
  };
  for (const { venue } of current.setup.instruments) {
    const [before, after] = [routeOf(current.setup, venue), routeOf(setup, venue)];
    if (before !== after)
      throw new InputError(`this store trades ${venue} through ${before}: for ${after}, use a new store or cluster`);
  }
}
