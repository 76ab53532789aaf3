import * as z from 'zod';
import { labelSchema } from './fields';

/** The latest books of a hundred instruments must fit in one NATS message. */
const MAX_DEPTH = 100;

const urlSchema = z.url({ protocol: /^(http|ws)s?$/, error: 'must be an http, https, ws or wss URL' });
type Urls = string | { [name: string]: Urls };
const urlsSchema: z.ZodType<Urls> = z.lazy(() =>
  z.union([urlSchema, z.record(z.string(), urlsSchema)], {
    error: 'must be an http, https, ws or wss URL, or names that each have one',
  }),
);

/** Where the instruments of one venue get live books and trades. It is never stored. */
export const liveSourceSchema = z.strictObject({
  venue: labelSchema,
  /** ccxt's id. Default: the venue. */
  exchange: labelSchema.optional(),
  depth: z.int().min(1).max(MAX_DEPTH).default(10),
  /** A connection that brings nothing for this long is replaced. */
  silenceSeconds: z.number().positive().max(86_400).default(30),
  /** Takes the place of ccxt's `urls.api`. */
  urls: urlsSchema.optional(),
  options: z.record(z.string(), z.unknown()).default({}),
});
export type LiveSource = z.output<typeof liveSourceSchema>;
