import { Decimal, instrumentSchema } from '@tranche/contracts';
import { describe, expect, it } from 'vitest';
import { priceChild, type Pricing } from './pricing';

const instrument = instrumentSchema.parse({ venue: 'sim', symbol: 'ABC', tickSize: '0.01', lotSize: '1' });

function pricesOf(bid: string, ask: string, pricing: Pricing) {
  const book = { time: 0, bid: new Decimal(bid), ask: new Decimal(ask), mid: Decimal.add(bid, ask).div(2) };
  const price = (side: 'buy' | 'sell') => priceChild(instrument, book, side, 5, pricing)?.toFixed();
  return { buy: price('buy'), sell: price('sell') };
}

describe('pricing a child', () => {
  it.each<[Pricing, string, string]>([
    [{}, '10.05', '10'],
    [{ peg: 'bid' }, '10', '10'],
    [{ peg: 'mid' }, '10.02', '10.03'],
    [{ peg: 'mid', pegOffsetTicks: 2 }, '10.04', '10.01'],
    [{ pegOffsetTicks: -1 }, '10.04', '10.01'],
    [{ postOnly: true, pegOffsetTicks: 3 }, '10.04', '10.01'],
    [{ limitPrice: '10.025' }, '10.02', '10.03'],
    [{ pegOffsetTicks: 500 }, '10.52', '9.53'],
    [{ atLimit: true }, '10.52', '9.53'],
    [{ atLimit: true, limitPrice: '10.3' }, '10.3', '10.3'],
  ])('in a 10.00 / 10.05 book, %j buys at %s and sells at %s', (pricing, buy, sell) => {
    expect(pricesOf('10', '10.05', pricing)).toEqual({ buy, sell });
  });

  it('still reaches a far touch that is off the grid', () => {
    expect(pricesOf('10.004', '10.016', {})).toEqual({ buy: '10.02', sell: '10' });
  });

  it('stops at the band when the spread is wider', () => {
    expect(pricesOf('8', '12', {})).toEqual({ buy: '10.5', sell: '9.5' });
  });

  it('never prices at zero', () => {
    expect(pricesOf('0.02', '0.02', { pegOffsetTicks: -9 }).buy).toBe('0.01');
    expect(pricesOf('0.01', '0.01', { postOnly: true }).buy).toBeUndefined();
  });
});
