import { MILLISECOND, SECOND } from '@tranche/contracts';
import type { Level } from '@tranche/market';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { NaiveVenue, type NaiveSettings } from '../../../test/support/naive-venue';
import { simulatorRig } from '../../../test/support/simulator-rig';

const between = (min: number, max: number) => fc.noBias(fc.integer({ min, max }));
const ratio = fc.constantFrom('1', '0.5', '0.29', '0.333333333333333333333', '0');
const price = between(97, 103);
const sizes = fc.array(between(0, 60), { minLength: 4, maxLength: 4 });

const settings = fc.record<NaiveSettings>({
  lot: fc.constantFrom(1, 5),
  depth: between(1, 4),
  bookRatio: ratio,
  tradeRatio: ratio,
  tradeMatching: fc.constantFrom('trades', 'interval'),
  refill: fc.constantFrom('added', 'everySnapshot'),
  preventSelfTrade: fc.boolean(),
});

const is = <const Name>(name: Name) => fc.constant(name);
const book = fc.record({
  is: is('book'),
  bid: between(99, 100),
  bids: sizes,
  asks: sizes,
  price,
  volume: between(0, 60),
});
const send = fc.record({
  is: is('send'),
  side: fc.constantFrom('buy' as const, 'sell' as const),
  lots: between(1, 25),
  price,
  timeInForce: fc.constantFrom(...(['gtc', 'gtc', 'gtc', 'ioc', 'fok'] as const)),
  postOnly: fc.constantFrom(false, false, false, true),
  startsIn: fc.option(between(1, 3), { freq: 2 }),
  lasts: fc.option(between(1, 20), { freq: 2 }),
});
const trade = fc.record({ is: is('trade'), price, volume: between(1, 60), aggressor: between(-1, 1) });
const cancel = fc.record({ is: is('cancel'), back: between(0, 10) });
const action = fc.oneof(book, send, send, trade, cancel);
const script = fc
  .tuple(book, fc.array(action, { minLength: 40, maxLength: 120 }))
  .map(([first, rest]) => [first, ...rest]);
type Action = typeof action extends fc.Arbitrary<infer Value> ? Value : never;

type Player = Pick<NaiveVenue, 'book' | 'trade' | 'cancel'>;

function play(actions: Action[], player: Player, onSend: (id: string, it: Action & { is: 'send' }) => void) {
  let total = 0;
  const ladder = (from: number, step: number, shown: number[]) =>
    shown.flatMap((size, level): Level[] => (size > 8 ? [[from + step * level, size]] : []));
  return (index: number) => {
    const it = actions[index]!;
    if (it.is === 'book') {
      player.book(ladder(it.bid, -1, it.bids), ladder(it.bid + 1, 1, it.asks), it.price, (total += it.volume));
    } else if (it.is === 'trade') player.trade(it.price, it.volume, it.aggressor);
    else if (it.is === 'send') onSend(`c${index}`, it);
    else player.cancel(`c${Math.max(0, index - it.back)}`);
  };
}

function rigOf({ lot, preventSelfTrade, ...simulator }: NaiveSettings, latencyMs = 0) {
  return simulatorRig({
    instrument: { lotSize: lot },
    risk: { preventSelfTrade },
    simulator: { ...simulator, latencyMs },
  });
}

test('fills the same as a naive model', () => {
  let fills = 0;
  fc.assert(
    fc.property(settings, script, (chosen, actions) => {
      const rig = rigOf(chosen);
      const model = new NaiveVenue(chosen);
      const stepRig = play(actions, rig, (id, { side, lots, price, timeInForce, postOnly }) =>
        rig.send(id, side, lots * chosen.lot, price, { timeInForce, postOnly }),
      );
      const stepModel = play(actions, model, (id, { side, lots, price, timeInForce, postOnly }) =>
        model.send(id, side, lots * chosen.lot, price, timeInForce, postOnly),
      );
      actions.forEach((_, index) => [stepRig(index), stepModel(index)]);
      expect(rig.fills()).toEqual(model.fills);
      const working = actions.map((_, index) => `c${index}`).filter((id) => rig.report(id)?.status === 'working');
      expect(working).toEqual(model.resting.map(({ id }) => id));
      fills += model.fills.length;
    }),
    { seed: 1, numRuns: 400 },
  );
  expect(fills).toBeGreaterThan(2_000);
});

test('goes on the same when it is restored from its rows at any step', () => {
  const restarts = fc.array(fc.boolean(), { minLength: 121, maxLength: 121 });
  fc.assert(
    fc.property(settings, script, fc.constantFrom(0, 1_000), restarts, (chosen, actions, latencyMs, restartAt) => {
      const [steady, restarted] = [false, true].map((restarts) => {
        const rig = rigOf(chosen, latencyMs);
        const { venue } = rig;
        const after = (seconds: number | null) => (seconds === null ? undefined : venue.time + seconds * SECOND);
        const step = play(actions, rig, (id, { side, lots, price, timeInForce, startsIn, lasts }) =>
          rig.send(id, side, lots * chosen.lot, price, {
            timeInForce,
            effectiveAt: after(startsIn),
            expiresAt: after(lasts),
          }),
        );
        const deadlines = actions.map((_, index) => {
          if (restarts && restartAt[index]) venue.restart();
          step(index);
          venue.runThrough(venue.time + (index % 3) * 500 * MILLISECOND);
          return venue.actor.deadline;
        });
        return { deadlines, sent: venue.sent, events: venue.events, rows: [...venue.rows], state: venue.state };
      });
      expect(restarted).toEqual(steady);
    }),
    { seed: 2, numRuns: 120 },
  );
});
