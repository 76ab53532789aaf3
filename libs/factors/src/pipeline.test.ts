import { factorSettingsSchema, instrumentSchema, MINUTE, randomSequence, SECOND, type Tape } from '@tranche/contracts';
import { TapeWriter } from '@tranche/market';
import { expect, it } from 'vitest';
import { factorsOf } from './catalogue';
import { Pipeline } from './pipeline';

const grid = { tickSize: 1, lotSize: 1, priceDecimals: 0, quantityDecimals: 0 };
const instruments = ['A', 'B', 'C'].map((symbol) => instrumentSchema.parse({ venue: 'x', symbol, ...grid }));

/** Long runs of trades, with a snapshot now and then. */
function tapeOf(seed: number): Tape {
  const random = randomSequence(seed);
  const below = (limit: number) => Math.floor(random() * limit);
  const writer = new TapeWriter();
  for (let row = 0, time = 29_000_000 * MINUTE; row < 500; row++, time += below(5) * SECOND) {
    const [instrument, price] = [below(3), 10 + below(90)];
    if (random() < 0.05) writer.book({ time, instrument, bids: [[price, 5]], asks: [[price + 1, 7]] });
    else writer.trade({ time, instrument, price, quantity: 1 + below(9), side: below(3) - 1 });
  }
  return writer.take();
}

it.each([
  { forceTriggerMs: 100, silenceMs: 25_000 },
  { forceTriggerMs: 25_000, silenceMs: 1_000 },
])('a whole tape gives the same bars at the same rows as its events one by one, with %o', (waits) => {
  const settings = factorSettingsSchema.parse(waits);
  function barsOf(tapes: Tape[]) {
    const bars: unknown[] = [];
    const pipeline: Pipeline = new Pipeline({
      instruments,
      settings,
      factors: factorsOf(settings, []),
      onBar: (bar) => bars.push({ ...bar, values: [...bar.values], marks: pipeline.marks.save() }),
      onFailure: ({ reason }) => expect.fail(reason),
    });
    for (const tape of tapes) pipeline.takeTape(tape);
    return bars;
  }
  const tape = tapeOf(1);
  const events: Tape[] = [];
  for (let at = 0; at < tape.length; at += tape[at]!) events.push(tape.subarray(at, at + tape[at]!));
  const bars = barsOf([tape]);
  expect(bars.length).toBeGreaterThan(30);
  expect(bars).toEqual(barsOf(events));
});
