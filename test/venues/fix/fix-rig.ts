import { withBrokers, type BrokerState } from '@tranche/broker';
import {
  fixVenueSchema,
  SECOND,
  settingsSchema,
  type ChildOrder,
  type Corrections,
  type ExecutionReport,
  type FixVenue,
  type Side,
  type TradingEvent,
} from '@tranche/contracts';
import type { BrokerConnection } from '@tranche/engine';
import type { ActorKind } from '@tranche/runtime';
import { openFixConnection } from '@tranche/venues';
import { expect, onTestFinished, vi } from 'vitest';
import { ActorRig } from '../../support/actor-rig';
import { childOf, fillsIn, START, type RigOptions } from '../../support/simulator-rig';
import type { TestBroker } from './test-broker';

export const soon = <Result>(check: () => Result | Promise<Result>) =>
  vi.waitFor(check, { timeout: 30_000, interval: 5 });

interface FixRigOptions extends RigOptions {
  settings?: Partial<FixVenue>;
  env?: Record<string, string>;
}

/** The broker's actor on a real connection. Its time moves only when the test says so. */
export function fixRig(broker: TestBroker, { settings: given, env = {}, instrument, risk }: FixRigOptions = {}) {
  const parties = { venue: 'sim', senderCompId: 'TRANCHE', targetCompId: 'BROKER' };
  const address = { host: '127.0.0.1', port: broker.engine.wire.port, tls: false };
  const settings = fixVenueSchema.parse({ ...parties, ...address, ...given });
  const instruments = [{ venue: 'sim', symbol: 'ABC', tickSize: '0.01', lotSize: '1', ...instrument }];
  const setup = { ...settingsSchema.parse({ instruments, risk }), venues: [settings] };
  const killed = new Set<string>();
  const kills = { generation: 0, isEngaged: () => false, isKilled: (portfolio: string) => killed.has(portfolio) };
  const kind = withBrokers({} as ActorKind, { setup, kills });
  const actor = new ActorRig<ExecutionReport | Corrections, TradingEvent>(kind, 'sim', START);
  /** All that a journal or a log would hold of the connection. */
  const recorded: unknown[] = [];
  let connection: BrokerConnection;
  let isUp = false;

  function stepping(run: () => unknown) {
    const before = actor.state;
    run();
    const { output } = (actor.state ?? {}) as BrokerState;
    if (actor.state === before || !output) return;
    recorded.push(actor.state);
    isUp = output.isReady;
    queueMicrotask(() => connection.write(output));
  }
  function receive(message: object) {
    recorded.push(message);
    if ('type' in message && message.type === 'disconnected') isUp = false;
    stepping(() => actor.receive(message));
  }
  function open() {
    const note = (...line: unknown[]) => void recorded.push(line);
    const log = { info: note, warn: note, error: note };
    connection = openFixConnection(settings, { tell: receive, whenStored: (then) => then(), log }, env);
  }
  open();
  onTestFinished(() => connection.close());

  return {
    venue: { receive, sent: actor.sent, events: actor.events },
    settings,
    killed,
    recorded,
    up: () => soon(() => expect(isUp).toBe(true)),
    down: () => soon(() => expect(isUp).toBe(false)),
    /** Another node takes over from what is stored. */
    async restart() {
      isUp = false;
      connection.close();
      await soon(() => expect(broker.engine.state.isLoggedOn).toBe(false));
      actor.restart();
      open();
      await this.up();
    },
    wait(seconds: number) {
      const until = actor.time + seconds * SECOND;
      while (actor.actor.deadline <= until) stepping(() => actor.runThrough(actor.actor.deadline));
      actor.time = until;
    },
    send(id: string, side: Side, quantity: number, at: number, rest: Partial<ChildOrder> = {}) {
      const child = childOf({ id, side, quantity, at }, actor.time, rest);
      receive({ type: 'child', child });
      return child;
    },
    cancel: (childId: string) => receive({ type: 'cancel', childId, parentId: 'P', sendBy: START + 30 * SECOND }),
    report: (id: string) => actor.sent.findLast(({ slot }) => slot === id)?.message as ExecutionReport | undefined,
    corrections: () => actor.sent.flatMap(({ message }) => (message.type === 'corrections' ? message.corrections : [])),
    fills: () => fillsIn(actor.events),
    alerts: () => actor.events.flatMap((it) => (it.type === 'alert' ? it : [])),
  };
}
