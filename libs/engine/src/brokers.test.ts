import type { Output } from '@tranche/broker';
import { brokerAddress, DAY, fixVenueSchema, SECOND, settingsSchema } from '@tranche/contracts';
import { builtInAlgorithms } from '@tranche/orders';
import { Lifetime, memoryPorts, VirtualClock } from '@tranche/runtime';
import { describe, expect, it } from 'vitest';
import { childOf, START } from '../../../test/support/simulator-rig';
import { checkVenues, type BrokerSeat } from './brokers';
import { NOTHING_DEPLOYED } from './deployment';
import { LOCAL_SHARD, LOCAL_TOPOLOGY } from './topology';
import { TradingShard } from './trading-shard';

const venue = fixVenueSchema.parse({ venue: 'sim', host: '127.0.0.1', port: 1, senderCompId: 'A', targetCompId: 'B' });
const instruments = [{ venue: 'sim', symbol: 'ABC', tickSize: '0.01', lotSize: '1' }];
const simulated = {
  ...settingsSchema.parse({ instruments, risk: { limits: { maxOrderNotional: 500 } } }),
  profiles: [],
};
const setup = { ...simulated, venues: [venue] };

/** One journal, and owners that each log on over a connection which only records. */
function openStore() {
  const clock = new VirtualClock();
  const ports = memoryPorts(clock, { keepRecords: true });
  const settle = () => clock.runFor(1_000);
  async function takeOver() {
    const written: Output['messages'][number][] = [];
    let seat!: BrokerSeat;
    const opening = TradingShard.open(new Lifetime(LOCAL_SHARD, ports, () => owner.abandon()), {
      owner: 'test',
      deployment: { setup, replay: { feedId: '', startsAt: START } },
      deploymentId: '',
      topology: LOCAL_TOPOLOGY,
      algorithms: builtInAlgorithms,
      wallClock: () => START,
      onStored() {},
      loadConnector: async () => (_settings, given) => {
        seat = given;
        return { write: ({ messages }) => written.push(...messages), close() {} };
      },
    });
    await settle();
    const owner: TradingShard = await opening;
    owner.start();
    const hear = (type: string, sequence: number, fields = {}) =>
      seat.tell({ type: 'received', message: { type, sequence, fields } });
    async function logOn(sequence: number) {
      seat.tell({ type: 'connected', link: 1, wallTime: START });
      hear('A', sequence);
      await settle();
      hear('0', sequence + 1, written.at(-1)!.body);
      await settle();
    }
    function send(id: string, fields = {}) {
      const child = childOf({ id, side: 'buy', quantity: 1, at: 10 }, owner.shard.stage.time, fields);
      owner.shard.notify(brokerAddress('sim'), { type: 'child', child });
    }
    const sent = (type: string) => written.filter((it) => it.type === type).map(({ body }) => body['ClOrdID']);
    return { owner, written, hear, logOn, send, sent };
  }
  return { settle, takeOver };
}

describe("a broker's connection", () => {
  it('is handed a child only once that is stored, and never by an owner that has been replaced', async () => {
    const { settle, takeOver } = openStore();
    const first = await takeOver();
    await first.logOn(1);
    first.send('a');
    expect(first.sent('D')).toEqual([]);
    await settle();

    const second = await takeOver();
    await second.logOn(3);
    for (const each of [first, second]) for (const id of ['a', 'b']) each.send(id);
    await settle();
    expect([first.sent('D'), second.sent('D'), second.sent('H')]).toEqual([['a'], ['b'], ['a']]);
    expect([...first.written, ...second.written].map(({ sequence }) => sequence)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9]);
  });

  it('keeps a closed child and its trades for seven days', async () => {
    const { settle, takeOver } = openStore();
    const { owner, logOn, send, hear } = await takeOver();
    await logOn(1);
    send('a');
    hear('8', 3, { ClOrdID: 'a', ExecID: 'x', ExecType: 'F', OrdStatus: '2', LastQty: '1', LastPx: '10', CumQty: '1' });
    await settle();
    const rowsAfter = (time: number, id: string) => {
      owner.intake.passTime(time);
      send(id);
      return [...owner.shard.stage.residents.get(brokerAddress('sim'))!.image.rows.keys()];
    };
    expect(rowsAfter(START + 7 * DAY - SECOND, 'b')).toEqual(['child a', 'trade a x', 'child b']);
    expect(rowsAfter(START + 7 * DAY, 'c')).toEqual(['child b', 'child c']);
  });

  it('keeps maxOrderNotional from being removed', async () => {
    const { settle, takeOver } = openStore();
    const { owner } = await takeOver();
    const message = { type: 'limits', limits: { maxOrderNotional: null } };
    const outcome = owner.call({ type: 'request', to: 'portfolio/default', message });
    await settle();
    expect(await outcome).toMatchObject({ body: { error: { field: 'limits.maxOrderNotional' } } });
  });
});

describe('a deployment with a FIX venue', () => {
  it('needs allowReplay to run on recorded data', () => {
    const replay = { feedId: 'f', startsAt: 0 };
    expect(() => checkVenues(NOTHING_DEPLOYED, { setup, replay })).toThrow(/allowReplay/);
    expect(() => checkVenues(NOTHING_DEPLOYED, { setup })).not.toThrow();
  });

  it('may move to another host, but not to another session, nor to or from the simulator', () => {
    const changed = (fields: object) => ({ setup: { ...setup, venues: [{ ...venue, ...fields }] } });
    expect(() => checkVenues({ setup }, changed({ port: 2 }))).not.toThrow();
    expect(() => checkVenues({ setup }, changed({ targetCompId: 'C' }))).toThrow(/A to B: for the FIX session A to C/);
    expect(() => checkVenues({ setup }, { setup: simulated })).toThrow(/new store/);
    expect(() => checkVenues({ setup: simulated }, { setup })).toThrow(/through the simulator/);
  });
});
