import { instrumentSchema, scale } from '@tranche/contracts';
import { expect, test } from 'vitest';
import { loadCcxt, PrecisionMode, type CcxtMarket } from './ccxt';
import { describeInstrument } from './instruments';

const spot = {
  symbol: 'A/B',
  precision: { price: 0.1, amount: 1e-8 },
  limits: { amount: { min: 5e-5 }, cost: { min: 5 } },
};
const described = (market: CcxtMarket, given = {}, mode: number = PrecisionMode.tickSize) =>
  instrumentSchema.parse(describeInstrument({ venue: 'x', symbol: 'A/B', ...given }, market, mode));

test('reads a precision as a step or as decimal places', () => {
  const grid = { tickSize: '0.1', lotSize: '0.00000001', minQuantity: '0.00005', minNotional: '5' };
  expect(described(spot)).toMatchObject(grid);
  expect(described({ ...spot, precision: { price: 1, amount: 8 } }, {}, PrecisionMode.decimalPlaces)).toMatchObject(
    grid,
  );
});

test('significant digits are no grid, so the scenario has to give one', () => {
  const market = { ...spot, precision: { price: 5, amount: 8 } };
  expect(() => described(market, {}, PrecisionMode.significantDigits)).toThrow(/no fixed tickSize or lotSize/);
  expect(described(market, { tickSize: 1, lotSize: 2 }, PrecisionMode.significantDigits).tickSize).toBe('1');
});

test('what the scenario says wins', () => {
  const given = { tickSize: '0.5', minNotional: '10', quantityDecimals: 9 };
  expect(described(spot, given)).toMatchObject(given);
});

test('a lot of eight decimals leaves room for large sizes', () => {
  expect(scale('5000000.00000001', described(spot).quantityDecimals)).toBe(500_000_000_000_001);
});

test('an inverse contract keeps its size, and options and quantos are refused', () => {
  const contract = { ...spot, contractSize: 100, inverse: true };
  expect(described(contract)).toMatchObject({ contractSize: '100', inverse: true, minNotional: '0' });
  expect(() => described({ ...contract, option: true })).toThrow(/an option/);
  expect(() => described({ ...contract, quanto: true })).toThrow(/a quanto/);
});

test('says how to get ccxt where it is missing', () => {
  expect(() => loadCcxt('/nowhere')).toThrow('run "npm run add-ccxt" in /nowhere');
});
