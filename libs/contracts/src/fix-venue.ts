import * as z from 'zod';
import { caselessEnum, labelSchema } from './fields';

/** Anything else could end a field early, or be miscounted in a message's length. */
export const FIX_TEXT = /^[\x20-\x7e]+$/;

const fixTextSchema = labelSchema.pipe(z.string().regex(FIX_TEXT, 'must be printable ASCII, as FIX requires'));

const error = 'must be never, onLogon or a time of day in UTC such as "22:00"';
const resetSchema = z.union([caselessEnum(['never', 'onLogon']), z.iso.time({ precision: -1, error })], { error });

/** A venue that is reached over FIX 4.4. It is stored with the deployment, so it has no place for a credential. */
export const fixVenueSchema = z.strictObject({
  venue: labelSchema,
  host: z.union([z.hostname(), z.ipv6()], { error: 'must be a host name or an IP address' }),
  port: z.int().min(1).max(65_535),
  tls: z.boolean().default(true),
  senderCompId: fixTextSchema,
  targetCompId: fixTextSchema,
  account: fixTextSchema.optional(),
  /** The broker's names for symbols, where they differ from ours. */
  symbols: z.record(labelSchema, fixTextSchema).default({}),
  heartbeatSeconds: z.int().min(1).max(300).default(30),
  /** How long a request may go unanswered before an alert says so. */
  answerSeconds: z.number().min(0.1).max(300).default(10),
  resetSequence: resetSchema.default('never'),
  /** Has the broker end a resting child at its order's end time. Without it, children are day orders. */
  goodTillDate: z.boolean().default(true),
  /** Lets orders that are priced from recorded data reach the venue, which suits a test session only. */
  allowReplay: z.boolean().default(false),
  /** The id of a restore, after which the store's orders have been compared with the broker's records. */
  afterRestore: labelSchema.optional(),
  /** Children of unknown fate that the broker has confirmed, outside FIX, not to be working. */
  writeOff: z.array(z.string()).default([]),
});
export type FixVenue = z.output<typeof fixVenueSchema>;

export function fixSymbolOf({ symbols }: FixVenue, symbol: string): string {
  return Object.hasOwn(symbols, symbol) ? symbols[symbol]! : symbol;
}
