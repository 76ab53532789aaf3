import {
  batchOf,
  calendarNameSchema,
  fromIso,
  labelSchema,
  MINUTE,
  refusal,
  timeSchema,
  validate,
  type Micros,
  type Reply,
} from '@tranche/contracts';
import type { Address } from '@tranche/runtime';
import * as z from 'zod';
import { FixScanner } from '../flow/fix-scanner';
import { leaveOut } from '../flow/order';
import { sectorSchema } from '../flow/sectors';
import { limitChangeSchema } from '../quotes/limits';
import { quoteSettingsSchema } from '../quotes/quote-board';
import { FLOW_ADDRESS, QUOTES_ADDRESS, type FlowMessage, type OrderRow, type QuotesMessage } from './messages';

/** One order with a wrong date would make every later one late. This much is allowed for clocks that differ. */
const MAX_AHEAD: Micros = 5 * MINUTE;
const MAX_PAGE = 500;

const signed = z.strictObject({ requestId: labelSchema.optional(), operator: labelSchema.optional() });
const pageSchema = z.strictObject({
  symbol: labelSchema.optional(),
  /** Rows come sorted by symbol; give the `next` of the page before. */
  after: z.string().default(''),
  limit: z.int().min(1).max(MAX_PAGE).default(MAX_PAGE),
});
const NOT_AN_AMOUNT = 'must be a number from 0 to 1e15, or such a decimal as text';
const amountSchema = z
  .union([z.number(), z.string().regex(/^\d+(\.\d+)?$/, NOT_AN_AMOUNT)], {
    error: ({ input }) => (input === undefined ? undefined : NOT_AN_AMOUNT),
  })
  .refine((amount) => Number(amount) >= 0 && Number(amount) <= 1e15, NOT_AN_AMOUNT);
const sideSchema = amountSchema.nullish();

/** The body of each operation, by the name that follows `tranche.` in its subject. */
export const MONITORING_SCHEMAS = {
  'monitor.fix': signed.extend({
    /** Whole FIX messages, as in a log. */
    log: z.string().default(''),
    /** `latin1` where each character stands for one byte. */
    encoding: z.enum(['utf8', 'latin1']).default('utf8'),
    verifyChecksums: z.boolean().default(true),
    /** Closes the open minute, as the end of a file does. */
    end: z.boolean().default(false),
  }),
  'monitor.quotes': signed.extend({
    quotes: batchOf(
      z.strictObject({
        time: timeSchema,
        symbol: labelSchema,
        exchange: labelSchema,
        bid: sideSchema,
        bidSize: sideSchema,
        ask: sideSchema,
        askSize: sideSchema,
      }),
    ),
  }),
  'monitor.trades': signed.extend({
    trades: batchOf(z.strictObject({ time: timeSchema, symbol: labelSchema, price: amountSchema, size: amountSchema })),
  }),
  'monitor.sectors': signed.extend({
    sectors: batchOf(sectorSchema, { max: 1_000 }),
    calendar: calendarNameSchema.default('us-equity'),
    ownOrders: z.boolean().default(false),
  }),
  'monitor.settings': signed.extend(quoteSettingsSchema.shape),
  'monitor.nbbo': pageSchema,
  'monitor.activity': z.strictObject({}),
  'limits.set': signed.extend({
    limits: batchOf(limitChangeSchema),
    /** Empties the fields that a row leaves out. */
    wholeRows: z.boolean().default(false),
    /** Makes these rows the whole table. */
    replace: z.boolean().default(false),
  }),
  'limits.remove': signed.extend({ symbols: batchOf(labelSchema, { min: 1, max: 2_000 }) }),
  'limits.list': pageSchema,
};
export type MonitoringOperation = keyof typeof MONITORING_SCHEMAS;
export type MonitoringInput<Name extends MonitoringOperation> = z.input<(typeof MONITORING_SCHEMAS)[Name]>;
type Body<Name extends MonitoringOperation> = z.output<(typeof MONITORING_SCHEMAS)[Name]>;

export type Addressed = Reply<{ readonly to: Address; readonly message: QuotesMessage | FlowMessage }>;

const toQuotes = (message: QuotesMessage): Addressed => ({ ok: true, to: QUOTES_ADDRESS, message });
const toFlow = (message: FlowMessage): Addressed => ({ ok: true, to: FLOW_ADDRESS, message });

const asBytes = (text: string): string =>
  text.replace(/\P{ASCII}{1,1024}/gu, (run) => String.fromCharCode(...new TextEncoder().encode(run)));

function fixMessage({ log, encoding, verifyChecksums, ...rest }: Body<'monitor.fix'>, now: Micros): Addressed {
  const batch: OrderRow[] = [];
  const scanner: FixScanner = new FixScanner(({ time, symbol, quantity, id, isResend }) => {
    if (time > now + MAX_AHEAD) leaveOut(scanner.leftOut, 'future');
    else batch.push([time, symbol, quantity, id, isResend]);
  }, verifyChecksums);
  scanner.push(encoding === 'utf8' ? asBytes(log) : log, true);
  if (scanner.messages === 0 && log.trim() !== '')
    return refusal('invalid_request', 'log: holds no FIX message', 'log');
  return toFlow({ type: 'fix', batch, leftOut: scanner.leftOut, ...rest });
}

const MESSAGES: { [Name in MonitoringOperation]: (body: Body<Name>, now: Micros) => Addressed } = {
  'monitor.fix': fixMessage,
  'monitor.quotes': ({ quotes, ...rest }, now) => {
    const batch = quotes.map(({ time, symbol, exchange, bid, bidSize, ask, askSize }) => {
      const sides = [Number(bid ?? 0), Number(bidSize ?? 0), Number(ask ?? 0), Number(askSize ?? 0)] as const;
      return [fromIso(time), symbol, exchange, ...sides] as const;
    });
    const ahead = batch.findIndex(([time]) => time > now + MAX_AHEAD);
    const field = `quotes.${ahead}.time`;
    if (ahead >= 0) return refusal('invalid_request', `${field}: is in the future`, field);
    return toQuotes({ type: 'quotes', batch, ...rest });
  },
  'monitor.trades': ({ trades, ...rest }) => {
    const batch = trades.map((it) => [fromIso(it.time), it.symbol, Number(it.price), Number(it.size)] as const);
    return toQuotes({ type: 'trades', batch, ...rest });
  },
  'monitor.sectors': ({ sectors, calendar, ownOrders, ...rest }) =>
    toFlow({ type: 'sectors', batch: sectors, settings: { calendar, ownOrders }, ...rest }),
  'monitor.settings': ({ requestId, operator, ...settings }) =>
    toQuotes({ type: 'settings', settings, requestId, operator }),
  'monitor.nbbo': (page) => toQuotes({ type: 'show-nbbo', ...page }),
  'monitor.activity': () => toFlow({ type: 'show-activity' }),
  'limits.set': ({ limits, ...rest }) => toQuotes({ type: 'limits', batch: limits, ...rest }),
  'limits.remove': ({ symbols, ...rest }) =>
    toQuotes({
      type: 'limits',
      batch: symbols.map((symbol) => ({ symbol })),
      wholeRows: true,
      replace: false,
      ...rest,
    }),
  'limits.list': (page) => toQuotes({ type: 'show-limits', ...page }),
};

/** Checks a request, and turns it into a message for an actor. `now` is the wall clock, also under replay. */
export function parseMonitoring<Name extends MonitoringOperation>(name: Name, body: unknown, now: Micros): Addressed {
  const checked = validate(MONITORING_SCHEMAS[name], body);
  return checked.ok ? MESSAGES[name](checked.value as Body<Name>, now) : checked;
}
