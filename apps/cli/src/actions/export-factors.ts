import * as z from 'zod';
import { fromIso, InputError, timeSchema } from '@tranche/contracts';
import { validate } from '@tranche/datafiles';
import type { FactorListing, FactorPage } from '@tranche/engine';
import { factorDestination, FactorTable } from '@tranche/reports/factors';
import { note } from '@tranche/reports/stdout';
import { withClient } from '../remote/session';
import { flagName } from './sources';

export interface ExportFactorsFlags {
  readonly servers?: string;
  readonly venue?: string;
  readonly symbol?: string;
  readonly from?: string;
  readonly to?: string;
  readonly out?: string;
  readonly labels?: number[];
}

const INSTRUMENTS_AT_ONCE = 16;

const spanSchema = z.object({ from: timeSchema.optional(), to: timeSchema.optional() });

export async function exportFactors(flags: ExportFactorsFlags): Promise<void> {
  const span = validate(spanSchema, flags, '', flagName);
  const destination = await factorDestination(flags.out);
  await withClient(flags, async (client) => {
    const { columns, instruments: all } = await client.call<FactorListing>('factors.list');
    if (all.length === 0) throw new InputError('the running scenario has no "factors" and no "strategies"');
    const instruments = all.filter(
      ({ venue, symbol }) => venue === (flags.venue ?? venue) && symbol === (flags.symbol ?? symbol),
    );
    if (instruments.length === 0)
      throw new InputError('the running scenario has no instrument of that venue and symbol');
    const table = new FactorTable({ columns, instruments, labels: flags.labels, format: destination.format });
    try {
      const ask = (index: number, after?: number): Promise<FactorPage> =>
        client.call('factors.query', { ...instruments[index], ...span, after });
      let firstPages: FactorPage[] = [];
      for (let instrument = 0; instrument < instruments.length; instrument++) {
        const length = Math.min(INSTRUMENTS_AT_ONCE, instruments.length - instrument);
        if (firstPages.length === 0)
          firstPages = await Promise.all(Array.from({ length }, (_, it) => ask(instrument + it)));
        let page: FactorPage | undefined;
        do {
          page = page ? await ask(instrument, page.next) : firstPages.shift()!;
          for (const { time, values } of page.rows)
            table.add({
              instrument,
              time: fromIso(time),
              values: Float64Array.from(columns, (it) => values[it] ?? NaN),
            });
        } while (page.next !== undefined);
        table.flush();
      }
      await destination.write(table);
      note(`Wrote ${table.rowCount} rows${flags.out ? ` to ${flags.out}` : ''}.`);
    } finally {
      table.close();
    }
  });
}
