import { readFileSync } from 'node:fs';
import {
  EventField,
  EventKind,
  factorSettingsSchema,
  fromIso,
  MINUTE,
  randomSequence,
  refusal,
  SECOND,
  settingsSchema,
  strategySchema,
  TradeField,
  type ModelFile,
  type SignalEvent,
  type Tape,
} from '@tranche/contracts';
import { syntheticMarket } from '@tranche/datafiles';
import { LocalHost, runBacktest, TradingLog } from '@tranche/engine';
import { defineFactor, factorsOf, Pipeline, withOwnFactors, type ClosedBar, type Factor } from '@tranche/factors';
import { TapeWriter } from '@tranche/market';
import { loadOnnx } from '@tranche/onnx';
import { describe, expect, it } from 'vitest';

const START = fromIso('2026-03-02T14:30:00Z');
const LISTING = [{ venue: 'sim', symbol: 'ABC', tickSize: '0.01', lotSize: '1' }];

/** Gives 1 where its feature is above the threshold, and −1 otherwise or where it is missing. */
const stump = (feature: string, threshold = 0) => ({
  path: 'stump.txt',
  format: 'lightgbm' as const,
  weight: 1,
  content: `tree\nversion=v4\nnum_tree_per_iteration=1\nmax_feature_idx=0\nobjective=regression\nfeature_names=${feature}\n
Tree=0\nnum_leaves=2\nnum_cat=0\nsplit_feature=0\nthreshold=${threshold}\ndecision_type=10\nleft_child=-1\nright_child=-2
leaf_value=-1 1\n\nend of trees\n`,
});

function setupOf(models: ModelFile[], strategy: object = {}, settings: object = {}, own: Factor[] = []) {
  const defaults = { name: 's', buyAbove: 0, sellBelow: 0, order: { quantity: 10 }, maxPosition: 20 };
  return {
    ...settingsSchema.parse({ instruments: LISTING, ...settings }),
    profiles: [],
    factors: withOwnFactors(factorSettingsSchema.parse({ bigTradeQuantity: 50, groupByOrder: true }), own),
    strategies: [{ ...strategySchema.parse({ ...defaults, ...strategy, models: [{ path: '-' }] }), models }],
  };
}

/** A book and a trade every ten seconds. The book leans to the bid in each minute marked `+`. */
function leaning(minutes: string, start = START) {
  const writer = new TapeWriter();
  for (let step = 0; step <= 6 * minutes.length; step++) {
    const time = start + step * 10 * SECOND + 200_000;
    const bidSize = minutes[Math.floor(step / 6)] === '+' ? 3e6 : 1e6;
    writer.trade({ time, instrument: 0, price: 1e10, quantity: 1e4 });
    writer.book({ time, instrument: 0, bids: [[99.99e8, bidSize]], asks: [[100.01e8, 2e6]] });
  }
  return { tapes: [writer.take()], dataEndsAt: [start + minutes.length * MINUTE + 200_000] };
}

function backtest(setup: ReturnType<typeof setupOf>, minutes: string, { start = START, own = [] as Factor[] } = {}) {
  const { tapes, dataEndsAt } = leaning(minutes, start);
  return runBacktest({ setup: { ...setup, dataEndsAt }, tapes, commands: [], factorCode: { factors: own, loadOnnx } });
}

const story = (signals: readonly SignalEvent[]) => signals.map(({ side, orderId }) => (orderId ? side : 'capped'));
const onImbalance = [stump('bookImbalance')];

describe('a signal', () => {
  it('trades when its bar closes, and stops at the position cap on both sides', async () => {
    const { signals, fills, portfolios } = await backtest(setupOf(onImbalance), '+++-----');
    expect(story(signals)).toEqual(['buy', 'buy', 'capped', 'sell', 'sell', 'sell', 'sell', 'capped']);
    expect(fills[0]).toMatchObject({ time: START + MINUTE + 200_000, parentId: signals[0]!.orderId, quantity: '10' });
    expect(portfolios[0]!.positions).toMatchObject([{ quantity: '-20' }]);
  });

  it.each([
    ['long', [{ quantity: 4 }, { quantity: 6 }], {}, ['buy', 'capped', 'sell', 'sell', 'sell', 'sell']],
    ['short', [{ quantity: -20 }], {}, ['buy', 'buy', 'sell', 'sell', 'capped', 'capped']],
    ['beyond the cap', [{ quantity: 50 }], {}, ['capped', 'capped', 'sell', 'sell', 'sell', 'sell']],
    [
      'in its own portfolio alone',
      [{ quantity: 50 }, { quantity: -10, portfolio: 7 }],
      { portfolio: 7 },
      ['buy', 'buy', 'sell', 'sell', 'sell', 'capped'],
    ],
  ])('counts an opening position towards the cap: %s', async (_, lots, template, expected) => {
    const positions = lots.map((lot) => ({ venue: 'sim', symbol: 'ABC', ...lot }));
    const setup = setupOf(onImbalance, { order: { quantity: 10, ...template } }, { positions });
    expect(story((await backtest(setup, '++----')).signals)).toEqual(expected);
  });

  it('is effective after its delay, expires, and then frees its part of the cap', async () => {
    const strategy = { order: { quantity: 20, limitPrice: 90 }, delaySeconds: 5, validSeconds: 70 };
    const { signals, orders } = await backtest(setupOf(onImbalance, strategy), '+++');
    expect(story(signals)).toEqual(['buy', 'capped', 'buy']);
    const window = { startTime: '2026-03-02T14:31:05.200Z', endTime: '2026-03-02T14:32:15.200Z' };
    expect(orders[0]).toMatchObject({ ...window, state: 'TimedOut', filledQuantity: '0' });
  });

  it('counts no unfilled buy as room to sell', async () => {
    const { signals } = await backtest(setupOf(onImbalance, { order: { quantity: 20, limitPrice: 90 } }), '+--');
    expect(story(signals)).toEqual(['buy', 'sell', 'capped']);
  });

  it('whose order risk refuses raises an alert with the reason, and holds no part of the cap', async () => {
    const setup = setupOf(onImbalance, { maxPosition: 10 }, { risk: { limits: { maxOrderNotional: 5 } } });
    const { signals, orders, alerts } = await backtest(setup, '++');
    expect([story(signals), orders]).toEqual([['buy', 'buy'], []]);
    expect(alerts[0]).toMatchObject({ code: 'signal_refused', message: expect.stringContaining('maxOrderNotional') });
  });

  it('sends no order while the host refuses submits, as it does when its store is nearly full', async () => {
    const { tapes, dataEndsAt } = leaning('+');
    const host = { refuseSubmit: () => refusal('overloaded', 'the store is full'), tapes, commands: [] };
    const { orders, alerts } = await runBacktest({ ...host, setup: { ...setupOf(onImbalance), dataEndsAt } });
    expect([orders, alerts]).toMatchObject([
      [],
      [{ code: 'signal_refused', message: expect.stringContaining('full') }],
    ]);
  });

  it('fires only while the market is open', async () => {
    const setup = setupOf(
      onImbalance,
      { maxPosition: 100 },
      { instruments: [{ ...LISTING[0], calendar: 'us-equity' }] },
    );
    const { signals } = await backtest(setup, '++++', { start: fromIso('2026-03-02T20:58:00Z') });
    expect(signals.map(({ time }) => time)).toEqual(['2026-03-02T20:59:00.000Z']);
  });

  it('sums its models by weight, and gives LightGBM a null as missing', async () => {
    const models = [
      { ...stump('bookImbalance'), weight: 0.25 },
      { ...stump('return1m', -1), weight: 2 },
    ];
    expect((await backtest(setupOf(models), '++')).signals.map(({ score }) => score)).toEqual([-1.75, 2.25]);
  });

  it('from an ONNX model waits until no feature is null', async () => {
    const content = readFileSync('libs/signals/fixtures/network.onnx', 'base64');
    const features = ['bookImbalance', 'return1m', 'buyAmount'];
    const setup = setupOf([{ path: 'network.onnx', format: 'onnx', weight: 1, content, features }]);
    const { signals } = await backtest(setup, '++');
    const score = (await loadOnnx(content)).predict(Float64Array.of(0.2, 0, 0))[0];
    expect(signals).toMatchObject([{ time: '2026-03-02T14:32:00.000Z', score }]);
  });

  it("is not given for a bar in which a user's factor threw", async () => {
    const close = ({ time }: { time: number }) => (time === START + 2 * MINUTE ? JSON.parse('{') : 1);
    const own = [defineFactor({ stage: 'derived', columns: ['moody'], close })];
    const { signals, alerts } = await backtest(setupOf(onImbalance, {}, {}, own), '+++', { own });
    expect(signals.map(({ time }) => time.slice(11, 16))).toEqual(['14:31', '14:33']);
    expect(alerts).toMatchObject([{ code: 'factor_failed' }]);
  });
});

describe('on a random market', () => {
  const market = syntheticMarket({ snapshots: 400, interval: 2.5 * SECOND, symbols: ['ABC', 'XYZ'], tradeChance: 0.3 });
  const setup = {
    ...setupOf([stump('return1m'), { ...stump('bigOrderTrend'), weight: 0.5 }], {}, { instruments: market.listing }),
    dataEndsAt: [market.lastTime, market.lastTime],
  };
  const events = [...market.tapes()].flatMap((tape) => {
    const each: Tape[] = [];
    for (let at = 0; at < tape.length; at += tape[at]!) each.push(tape.slice(at, at + tape[at]!));
    return each;
  });
  const isTrade = (event: Tape) => event[EventField.kind] === EventKind.trade;
  events.filter(isTrade).forEach((trade, index) => (trade[TradeField.order] = 1 + (index % 5)));
  const timeOf = (event: Tape) => event[EventField.time]!;
  const sorted = (bars: ClosedBar[]) => bars.toSorted((a, b) => a.time - b.time || a.instrument - b.instrument);

  async function run(tapes: Tape[]) {
    const bars: ClosedBar[] = [];
    return { bars, ...(await runBacktest({ setup, tapes, commands: [], onBar: (bar) => bars.push(bar) })) };
  }

  it('a backtest has the bars of a run on files, however the tapes are cut', async () => {
    const bars: ClosedBar[] = [];
    const onBar = (bar: ClosedBar) => bars.push({ ...bar, values: bar.values.slice() });
    const { instruments, factors: settings } = setup;
    const pipeline = new Pipeline({ instruments, settings, factors: factorsOf(settings, []), onBar, onFailure() {} });
    for (const event of events) pipeline.takeTape(event);
    pipeline.finish();
    const [inPieces, whole] = [
      await run(events),
      await run([Float64Array.from(events.flatMap((event) => [...event]))]),
    ];
    expect(bars).toHaveLength(34);
    expect(inPieces.bars).toEqual(bars);
    expect(whole).toEqual(inPieces);
  });

  it('changing later data changes no earlier bar, signal or fill', async () => {
    const original = await run(events);
    const random = randomSequence(5);
    for (let trial = 0; trial < 12; trial++) {
      // Half of the changes start on the very end of a minute.
      const from = START + (2 + trial) * MINUTE + (trial % 2) * Math.floor(random() * 5 * SECOND);
      const later = syntheticMarket({
        snapshots: 200,
        interval: SECOND,
        symbols: ['ABC', 'XYZ'],
        seed: 9 + trial,
        start: from,
      });
      const changed = await run([...events.filter((event) => timeOf(event) < from), ...later.tapes()]);
      const before = ({ bars, signals, fills }: typeof original) => ({
        bars: sorted(bars.filter(({ time }) => time <= from)),
        // When a bar closes depends on when the next row comes; what it says does not.
        scores: signals
          .filter(({ time }) => fromIso(time) <= from)
          .map(({ firedAt, ...rest }) => JSON.stringify(rest))
          .sort(),
        signals: signals.filter(({ firedAt }) => fromIso(firedAt) < from),
        fills: fills.filter(({ time }) => time < from),
      });
      expect(before(changed)).toEqual(before(original));
      expect(before(changed).signals.length).toBeGreaterThan(0);
      expect(changed.bars.at(-1)).not.toEqual(original.bars[changed.bars.length - 1]);
    }
  });

  it('crashes at any point change no bar and no signal, and trade nothing twice', async () => {
    const expected = await run(events);
    const [bars, signals, log] = [[] as ClosedBar[], [] as SignalEvent[], new TradingLog()];
    const host = await LocalHost.start({
      setup,
      startsAt: START,
      keepJournal: true,
      onBar: (bar) => bars.push(bar),
      onSignal: (signal) => signals.push(signal),
      // What a real store does to a record.
      onStored: ({ record }) => {
        for (const step of record.steps)
          if (step.rows) expect(JSON.parse(JSON.stringify(step.rows))).toEqual(step.rows);
        record.steps.forEach((step) => log.add(step));
      },
    });
    const random = randomSequence(3);
    for (const event of events) {
      await host.closeBarsBefore(timeOf(event));
      const signalsBefore = signals.length;
      host.feed(event);
      if (random() < (signals.length > signalsBefore ? 0.5 : 0.03)) await host.restart();
      await host.flush();
    }
    await host.closeBarsBefore(Infinity);
    expect(bars).toEqual(expected.bars);
    expect(signals).toEqual(expected.signals);
    expect(story(signals)).toContain('capped');
    expect(log.fills.map(({ parentId, quantity }) => [parentId, quantity])).toEqual(
      expected.fills.map(({ parentId, quantity }) => [parentId, quantity]),
    );
  });
});
