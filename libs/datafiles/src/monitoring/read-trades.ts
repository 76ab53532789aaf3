import { InputError, type Micros } from '@tranche/contracts';
import { BrokenCell } from '../broken-row';
import type { DataFile } from '../data-file';
import { scanRows, type Batch, type Labels, type RowReader } from '../scan-rows';
import { addSkipped, type Skipped } from '../skipped';
import { amountOf, assertHasSymbols, placeOf, zoneOf, type Place } from './wanted-rows';

export const EMPTY_TRADES = 'trades with a price or size of zero';

/** May give a reason why it left the trade out. */
export type TradeSink = (time: Micros, symbol: string, price: number, size: number) => string | void;

/** The SQL condition on a file's relation for a row that is a trade. */
export function tradeCondition(file: DataFile): string {
  const { layout, table } = file;
  if (layout.kind !== 'trade' && !layout.tradeWhen)
    throw new InputError(`${table.path} holds ${layout.name}; this needs trades`);
  assertHasSymbols(file);
  return `coalesce(${layout.tradeWhen ?? true}, false)`;
}

class TradeReader implements RowReader<Place> {
  readonly columns: readonly string[];
  readonly skipped: Skipped = {};

  constructor(
    private readonly file: DataFile,
    private readonly sink: TradeSink,
  ) {
    this.columns = [`price / ${file.priceScale}`, 'quantity', `${tradeCondition(file)}::DOUBLE`];
  }

  groupOf(labels: Labels): Place | string {
    return placeOf(this.file, labels);
  }

  take({ times, groups, vectors }: Batch<Place>): void {
    const [prices, sizes, isTrade] = this.columns.map((_, column) => vectors.numbers(column));
    for (let row = 0; row < times.length; row++) {
      const place = groups[row];
      if (!place || isTrade![row] === 0) continue;
      const empty = Number.isNaN(prices![row]) ? 'price' : Number.isNaN(sizes![row]) && 'quantity';
      if (empty) throw new BrokenCell(empty, 'is not a number; fill it in or remove the row').at(row);
      const price = amountOf(prices![row]!, 'price', row);
      const size = amountOf(sizes![row]!, 'quantity', row);
      const reason = price === 0 || size === 0 ? EMPTY_TRADES : this.sink(times[row]!, place.symbol, price, size);
      if (reason) addSkipped(this.skipped, reason);
    }
  }
}

/** Plays a file as it is ordered. `start` is called for each attempt, and has to undo what the one before did. */
export async function readTrades(file: DataFile, timezone: string, start: () => TradeSink): Promise<Skipped> {
  const options = { timezone: zoneOf(file, timezone), ordered: false };
  const { reader, skipped } = await scanRows<Place, TradeReader>(file, options, () => new TradeReader(file, start()));
  return { ...skipped, ...reader.skipped };
}
