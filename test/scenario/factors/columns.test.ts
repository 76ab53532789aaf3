import { correlation, defineFactor, mean, roll, rolling, standardDeviation, checkFactor } from '@tranche/factors';
import { describe, expect, it } from 'vitest';
import { factorRig } from '../../support/factor-rig';

const PRICES = ['open', 'high', 'low', 'minuteHigh', 'minuteLow', 'close'];
const SPLIT = ['buySmallAmount', 'buyBigAmount', 'sellSmallAmount', 'sellBigAmount'];
const minute = (index: number, second = '00') => `10:${String(index).padStart(2, '0')}:${second}`;

describe('snapshot columns', () => {
  it("takes the day's high and low from the feed, and the minute's from its last prices", () => {
    const rig = factorRig();
    for (const [index, lastPrice] of [0, 100, 104, 98, 101].entries())
      rig.book(`10:00:0${index}`, { lastPrice, highPrice: 110, lowPrice: 0 });
    expect(rig.finish(...PRICES)).toEqual([[100, 110, 98, 104, 98, 101]]);
  });

  it('uses the mid, the levels and the trades for a feed that has only books', () => {
    const rig = factorRig();
    rig.book('10:00:00');
    rig.trade('10:00:01', 100, 3, 0);
    rig.book('10:00:02', {
      bids: [
        [100, 10],
        [96, 30],
      ],
      asks: [[104, 10]],
    });
    const columns = [
      'close',
      'open',
      'volume',
      'amount',
      'numTrades',
      'totalBuyVolume',
      'buyAvgPrice',
      'entrustBuyAmount',
    ];
    expect(rig.finish(...columns, 'bookImbalance')).toEqual([[102, 100, 3, 300, 1, 40, 97, 3880, 0.6]]);
    expect(rig.rows[0]!.vwapDeviation).toBeCloseTo(100 / 100.5 - 1, 12);
  });

  it("has no price before the day's first trade, in a feed with last prices", () => {
    const rig = factorRig();
    rig.book('10:00:00', { lastPrice: 0 });
    expect(rig.finish('open', 'close', 'totalBuyVolume')).toEqual([[null, null, 10]]);
  });

  it("takes a total itself after a reset and in a day's first bar, and never goes negative", () => {
    const rig = factorRig();
    for (const [index, totalVolume] of [500, 700, 40, 90].entries()) rig.book(`23:5${6 + index}:00`, { totalVolume });
    rig.book('2026-03-03T00:00:00', { totalVolume: 120 });
    expect(rig.finish('volume').flat()).toEqual([500, 200, 40, 50, 120]);
  });

  it('leaves out an empty snapshot, whose zeros are no reset', () => {
    const rig = factorRig();
    rig.book('10:00:00', { totalVolume: 500 });
    rig.book('10:01:00', { totalVolume: 0, lastPrice: 0, bids: [], asks: [] });
    rig.book('10:02:00', { totalVolume: 520 });
    expect(rig.finish('volume').flat()).toEqual([500, 0, 20]);
    expect(rig.pipeline.leftOut.empty).toBe(1);
  });

  it('counts a repeated snapshot once, and identical trades each', () => {
    const rig = factorRig();
    for (let repeat = 0; repeat < 2; repeat++) {
      rig.book('10:00:00', { totalVolume: 500 });
      rig.trade('10:00:00', 100, 1, 1);
    }
    expect(rig.finish('volume', 'buyAmount')).toEqual([[500, 200]]);
  });
});

describe('trade columns', () => {
  it('splits each side by size, and counts a trade without an aggressor on neither', () => {
    const rig = factorRig({ bigTradeQuantity: 5 });
    for (const [quantity, side] of [
      [5, 1],
      [6, 1],
      [2, -1],
      [8, -1],
      [4, 0],
    ] as const)
      rig.trade('10:00:00', 10, quantity, side);
    expect(rig.finish('buyAmount', 'sellAmount', ...SPLIT, 'tradeBias')).toEqual([[110, 100, 50, 60, 20, 80, 1.2]]);
  });

  it('splits by value alone where only that is given', () => {
    const rig = factorRig({ bigTradeAmount: 100_000 });
    rig.trade('10:00:00', 1, 60_000, 1);
    rig.trade('10:00:00', 2_000, 60, 1);
    expect(rig.finish(...SPLIT, 'tradeBias')).toEqual([[60_000, 120_000, 0, 0, null]]);
  });

  it("sizes one aggressor order's trades together, within the minute", () => {
    const rig = factorRig({ bigTradeQuantity: 5, groupByOrder: true });
    for (const order of [7, 8, 7, NaN, NaN]) rig.trade('10:00:00', 10, 3, 1, { order });
    rig.trade('10:01:00', 10, 3, 1, { order: 8 });
    expect(rig.finish('buySmallAmount', 'buyBigAmount')).toEqual([
      [90, 60],
      [30, 0],
    ]);
  });
});

describe('derived columns', () => {
  it('are null until enough bars have closed', () => {
    const rig = factorRig({ bigTradeQuantity: 0 });
    // Each minute's big buying is in proportion to the rise of the imbalance.
    let bidSize = 10;
    for (let index = 0; index < 11; index++) {
      bidSize += 1 + (index % 3);
      rig.book(minute(index), { lastPrice: 100 + index, bids: [[99, bidSize]], asks: [[101, 100 - bidSize]] });
      rig.trade(minute(index), 10, 2 + (index % 3), 1);
      rig.trade(minute(index), 10, 1, -1);
    }
    const rows = rig.finish('return1m', 'bigOrderTrend', 'bigFlowResponse');
    expect([0, 1, 2].map((column) => rows.findIndex((row) => row[column] !== null))).toEqual([1, 4, 10]);
    expect(rows[10]).toEqual([110 / 109 - 1, 90 / 190, expect.closeTo(1, 12)]);
  });

  it('has rolling figures that a constant series does not fool', () => {
    const values = rolling(3);
    expect([2, 4, 6, 8].map((value) => roll(values, value))).toEqual([NaN, NaN, NaN, 2]);
    expect([mean(values), standardDeviation(values), correlation(values, [0.1, 0.1, 0.1])]).toEqual([6, 2, NaN]);
  });
});

describe("a user's factor", () => {
  const largest = defineFactor({
    stage: 'trade',
    columns: ['largest'],
    window: () => ({ size: 0 }),
    update(window, { quantity }) {
      if (quantity === 13) throw new Error('unlucky');
      window.size = Math.max(window.size, quantity);
    },
    close: ({ window }) => window.size,
  });
  const doubled = defineFactor({ stage: 'derived', columns: ['doubled'], close: ({ bar }) => 2 * bar['largest']! });

  it('that throws is null for that bar alone, which is flagged and reported', () => {
    const rig = factorRig({ own: [doubled, largest] });
    for (const [index, quantity] of [4, 13, 6].entries()) {
      rig.trade(minute(index), 10, quantity, 1);
      rig.trade(minute(index, '30'), 10, 1, 1);
    }
    expect(rig.finish('largest', 'doubled', 'buyAmount', 'flaw')).toEqual([
      [4, 8, 50, undefined],
      [null, null, 140, 'factor_failed'],
      [6, 12, 70, undefined],
    ]);
    expect(rig.failures).toEqual([
      'The factor largest threw for A on x in the minute to 2026-03-02T10:02:00.000Z: unlucky',
    ]);
  });

  it('that returns the wrong number of values is reported, and spills into no other column', () => {
    const rig = factorRig({ own: [{ ...doubled, close: () => [1, 2] }, largest] });
    rig.trade('10:00:00', 10, 1, 1);
    expect(rig.finish('doubled', 'largest')).toEqual([[null, 1]]);
    expect(rig.failures[0]).toContain('close must return a number or null');
  });

  it('is refused where its name is taken, or its state cannot be stored', () => {
    expect(() => factorRig({ own: [{ ...doubled, columns: ['Close'] }] })).toThrow('already a column Close');
    expect(() => checkFactor({ ...doubled, memory: () => new Set() })).toThrow('plain objects and Maps');
    expect(() => checkFactor({ ...largest, window: () => 0 })).toThrow('window must return an object');
    expect(() => checkFactor({ ...largest, update: undefined })).toThrow('update');
  });
});
