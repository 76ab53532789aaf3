import * as z from 'zod';
import {
  InputError,
  instrumentRefSchema,
  liveSourceSchema,
  type InstrumentRef,
  type LiveSource,
} from '@tranche/contracts';
import { validate } from './validate';

/** Connects to a scenario's exchanges, and gives what adds their metadata to an instrument as written. */
export type OpenLive = (sources: readonly LiveSource[]) => Promise<(instrument: InstrumentRef) => object>;

const livePartSchema = z.looseObject({
  live: z
    .array(liveSourceSchema)
    .min(1, 'must list a venue')
    .refine((list) => new Set(list.map(({ venue }) => venue)).size === list.length, 'lists a venue twice'),
  instruments: z.array(instrumentRefSchema.loose()),
  data: z.array(z.unknown()).max(0, 'cannot be mixed with "live"; keep one of them').optional(),
  commands: z
    .array(
      z
        .looseObject({})
        // A submit that comes again is known by its id. A `lift` that came again at each restart would undo a kill.
        .refine(
          (command) => 'at' in command || 'submit' in command,
          'needs "at" in a live scenario, as all but submit do',
        ),
    )
    .optional(),
});

/** A scenario without its `live` key, and with whole instruments. Any other scenario is given back as it is. */
export async function completeLive(document: unknown, path: string, openLive?: OpenLive): Promise<unknown> {
  if (typeof document !== 'object' || document === null || !('live' in document)) return document;
  if (openLive === undefined)
    throw new InputError(
      `${path} has live data, and this command reads files: run it with "tranche up" or "tranche feed", ` +
        'or save its data with "tranche record"',
    );
  const { live, ...rest } = validate(livePartSchema, document, `${path}: `);
  const venues = [...new Set(rest.instruments.map(({ venue }) => venue))];
  live.forEach(({ venue }, index) => {
    if (!venues.includes(venue))
      throw new InputError(
        `${path}: live[${index}]: no instrument has the venue ${venue}; those under "instruments" have ${venues.join(', ') || 'none'}`,
      );
  });
  const describe = await openLive(live);
  return { ...rest, instruments: rest.instruments.map(describe) };
}
