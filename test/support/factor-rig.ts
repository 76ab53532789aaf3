import {
  BOOK_STATISTICS,
  factorSettingsSchema,
  fromIso,
  instrumentSchema,
  toIso,
  type CalendarName,
  type FactorSettings,
  type Tape,
} from '@tranche/contracts';
import { factorsOf, failureText, Pipeline, withOwnFactors, type Factor } from '@tranche/factors';
import { TapeWriter, type Level } from '@tranche/market';

type Figures = Partial<Record<(typeof BOOK_STATISTICS)[number] | 'lastPrice' | 'totalVolume', number>>;
export type Row = Record<string, number | string | null | undefined>;

interface RigOptions extends Partial<FactorSettings> {
  calendar?: CalendarName;
  own?: Factor[];
}

/** A pipeline over symbols A and B, whose prices and sizes are whole numbers. Times are `HH:MM:SS` on the local clock. */
export function factorRig({ calendar = '24x7', own = [], ...given }: RigOptions = {}) {
  const grid = { tickSize: 1, lotSize: 1, priceDecimals: 0, quantityDecimals: 0 };
  const instruments = ['A', 'B'].map((symbol) => instrumentSchema.parse({ venue: 'x', symbol, calendar, ...grid }));
  const settings = withOwnFactors(factorSettingsSchema.parse(given), own);
  const zone = { '24x7': 'Z', 'cn-a-share': '+08:00', 'us-equity': '-05:00' }[calendar];
  const at = (time: string) => fromIso(`${time.includes('T') ? '' : '2026-03-02T'}${time}${zone}`);
  const offset = fromIso('2026-03-02T00:00:00Z') - at('00:00:00');
  const rows: Row[] = [];
  const failures: string[] = [];
  const pipeline: Pipeline = new Pipeline({
    instruments,
    settings,
    factors: factorsOf(settings, own),
    onFailure: (failure) => failures.push(failureText(failure)),
    onBar({ instrument, time, values, flaw }) {
      const cells = pipeline.columns.map((name, index) => [name, Number.isNaN(values[index]) ? null : values[index]]);
      rows.push({
        time: toIso(time + offset).slice(11, 16),
        symbol: 'AB'[instrument],
        flaw,
        ...Object.fromEntries(cells),
      });
    },
  });
  // As a live feed gives them: in any order, and with no clock that moves by itself.
  const take = (tape: Tape) => pipeline.take(tape, 0, tape[1]!);
  return {
    pipeline,
    rows,
    failures,
    at,
    book(time: string, figures: Figures & { symbol?: string; bids?: Level[]; asks?: Level[] } = {}) {
      const { symbol = 'A', bids = [[99, 10]], asks = [[101, 30]] } = figures;
      const statistics = BOOK_STATISTICS.map((name) => figures[name] ?? NaN);
      take(
        new TapeWriter()
          .book({ ...figures, time: at(time), instrument: 'AB'.indexOf(symbol), bids, asks, statistics })
          .take(),
      );
    },
    trade(time: string, price: number, quantity: number, side: number, { symbol = 'A', order = NaN } = {}) {
      take(
        new TapeWriter()
          .trade({ time: at(time), instrument: 'AB'.indexOf(symbol), price, quantity, side, order })
          .take(),
      );
    },
    /** Ends the input, and gives the named columns of each row. */
    finish(...columns: string[]) {
      pipeline.finish();
      return rows.map((row) => columns.map((column) => row[column]));
    },
  };
}
