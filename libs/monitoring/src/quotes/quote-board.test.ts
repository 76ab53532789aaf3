import { HOUR, SECOND } from '@tranche/contracts';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { changedLimits, limitsFault } from './limits';
import { QuoteBoard, quoteSettingsSchema } from './quote-board';
import { SymbolBook } from './symbol-book';

function open(limits = {}, settings = {}) {
  const alerts: string[] = [];
  const board = new QuoteBoard(
    quoteSettingsSchema.parse(settings),
    ({ tracker, state, value }) => alerts.push(`${tracker} ${state} ${value}`),
    [],
    [{ symbol: 'ABC', ...limits }],
  );
  const book = board.bookOf('ABC');
  let time = 1e15;
  const quote = (exchange: string, bid: number, ask: number, { after = 1, bidSize = 1, askSize = 1 } = {}) =>
    board.quoted(book, Object.assign(book.quoteOf(exchange), { time: (time += after), bid, bidSize, ask, askSize }));
  return { board, book, alerts, quote };
}

test('the best bid is the highest and the best ask the lowest, of those with a price and a size', () => {
  const { book, quote } = open();
  quote('N', 10, 10.05);
  quote('P', 10.01, 10.06, { bidSize: 3 });
  quote('Z', 10.02, 0, { bidSize: 0 });
  expect(book.best).toMatchObject({
    bid: '10.01',
    bidExchange: 'P',
    bidSize: '3',
    ask: '10.05',
    askExchange: 'N',
    crossed: false,
  });
  quote('P', 10.05, 10.06);
  expect(book.best.crossed).toBe(false);
  quote('P', 10.06, 10.07);
  expect(book.best.crossed).toBe(true);
});

test('at one price the larger size wins, and then the earlier quote', () => {
  const { book, quote } = open();
  quote('N', 10, 11);
  quote('P', 10, 11, { askSize: 2 });
  expect(book.best).toMatchObject({ bidExchange: 'N', askExchange: 'P' });
});

test('quotes stand until 4 hours pass without any, or until they are too old', () => {
  const { book, quote } = open();
  quote('N', 10, 11);
  quote('P', 9, 12, { after: 3 * HOUR });
  quote('P', 9, 12, { after: 3 * HOUR });
  expect(book.best.bid).toBe('10');
  quote('P', 9, 12, { after: 4 * HOUR });
  expect(book.best.bid).toBe('9');

  const strict = open({}, { maxQuoteAgeSeconds: 5 });
  strict.quote('N', 10, 11);
  strict.quote('P', 9, 12, { after: 5 * SECOND });
  expect(strict.book.best.bid).toBe('10');
  strict.quote('P', 9, 12);
  expect(strict.book.best.bid).toBe('9');
});

test('a tracker is quiet between its trigger and its reset, and an empty side changes nothing', () => {
  const { alerts, quote } = open({
    bidHighTrigger: '11',
    bidHighReset: '10.5',
    bidLowTrigger: '9',
    askHighTrigger: '20',
  });
  for (const bid of [11, 11.01, 10.6, 11.5, 0, 10.5, 8, 9, 12]) quote('N', bid, 20);
  quote('N', 8.5, 21);
  expect(alerts).toEqual([
    ...['bid HIGH 11.01', 'bid NORMAL 10.5', 'bid LOW 8', 'bid NORMAL 9', 'bid HIGH 12'],
    ...['bid LOW 8.5', 'ask HIGH 21'],
  ]);
});

test('a change of limits acts at once, and removing them ends an alert', () => {
  const { board, alerts, quote } = open();
  quote('N', 10, 11);
  board.setLimits('ABC', { symbol: 'ABC', askLowTrigger: '12' }, 0);
  board.setLimits('ABC', undefined, 0);
  expect(alerts).toEqual(['ask LOW 11', 'ask NORMAL 11']);
});

test('trade statistics stay accurate for large, close prices', () => {
  const { board, book } = open();
  board.traded(book, 1e9 + 1, 10);
  expect(book.nbbo).toMatchObject({ meanPrice: 1e9 + 1, stdDevPrice: null });
  board.traded(book, 1e9 + 2, 20);
  board.traded(book, 1e9 + 3, 30);
  expect(book.nbbo).toMatchObject({ tradeCount: 3, meanPrice: 1e9 + 2, stdDevPrice: 1, meanSize: 20, stdDevSize: 10 });
});

test.each([
  [{ bidHighTrigger: '9', bidHighReset: '10' }, 'bidHighReset'],
  [{ askLowTrigger: '10', askLowReset: '9' }, 'askLowReset'],
  [{ bidLowTrigger: '10', bidHighTrigger: '9' }, 'bidLowTrigger'],
  [{ bidHighTrigger: '10', bidHighReset: '10' }, undefined],
])('%o is at fault in %s', (limits, field) => {
  expect(limitsFault({ symbol: 'ABC', ...limits })?.field).toBe(field);
});

test('a change keeps what it leaves out, and a reset goes with its trigger', () => {
  const before = { symbol: 'ABC', bidHighTrigger: '11', bidHighReset: '10', askLowTrigger: '5' };
  expect(changedLimits(before, { symbol: 'ABC', bidHighTrigger: null })).toEqual({ symbol: 'ABC', askLowTrigger: '5' });
});

test('after any quotes, the best prices are those that a fresh look at every exchange finds', () => {
  const small = fc.nat(3);
  const exchange = fc.constantFrom('N', 'P', 'Z');
  const quotes = fc.array(fc.record({ exchange, bid: small, ask: small, bidSize: small, askSize: small, gap: small }), {
    minLength: 30,
  });
  const property = fc.property(quotes, (all) => {
    const { book, quote } = open({}, { maxQuoteAgeSeconds: 4 });
    for (const { exchange, bid, ask, gap, ...sizes } of all) {
      quote(exchange, bid, ask, { after: gap * SECOND, ...sizes });
      expect(book.best).toEqual(new SymbolBook('ABC', book.stored).best);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});
