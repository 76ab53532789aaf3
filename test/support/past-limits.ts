import { QUIET_INSTRUMENT } from './quiet-market';

const nested = (levels: number): string => '['.repeat(levels) + ']'.repeat(levels);
const order = (fields: object): string =>
  JSON.stringify({
    id: 'past',
    ...QUIET_INSTRUMENT,
    side: 'buy',
    quantity: '1000000000',
    durationSeconds: 600,
    algo: { type: 'twap', slices: 2 },
    ...fields,
  });

/** Requests far past each stated limit, with words that their refusals must have. */
export const PAST_LIMITS: readonly [limit: string, operation: string, body: string, words: string][] = [
  ['message size', 'order.submit', order({ operator: 'x'.repeat(1_000_000) }), 'the limit is 16384'],
  ['batch size', 'monitor.quotes', `{"quotes":[${'{},'.repeat(300_000)}{}]}`, 'the limit is 524288'],
  ['nesting', 'order.submit', order({ algo: 0 }).replace('"algo":0', `"algo":${nested(8_000)}`), 'more than 32 deep'],
  ['nesting in a batch', 'monitor.quotes', nested(260_000), 'more than 32 deep'],
  ['faults in a batch', 'monitor.quotes', `{"quotes":[${'{},'.repeat(170_000)}{}]}`, 'quotes.0.time: is required'],
  ['slices', 'order.submit', order({ algo: { type: 'twap', slices: 1e9 } }), '100000'],
  ['digits', 'order.submit', order({ quantity: '9'.repeat(16_000) }), 'quantity'],
  ['list page', 'order.list', '{"limit":1000000000}', '500'],
  ['history page', 'order.history', '{"id":"past","limit":1000000000}', '200'],
];
