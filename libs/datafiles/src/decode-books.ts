import { BOOK_STATISTICS, BookField, type Micros } from '@tranche/contracts';
import { BrokenCell } from './broken-row';
import { NumberColumn, type Decoder, type DecoderContext, type Origin } from './decoder';
import { levelColumns } from './relation';
import { MAX_DEPTH, type LevelField } from './source';
import type { Lists, Vectors } from './vectors';

/** Puts levels that came in another order best first. `sign` is 1 for bids and -1 for asks. */
function sortLevels(cells: Float64Array, start: number, count: number, sign: number): void {
  const levels = Array.from(
    { length: count },
    (_, level) => [cells[start + 2 * level]!, cells[start + 2 * level + 1]!] as const,
  );
  cells.set(levels.sort((one, other) => sign * (other[0] - one[0])).flat(), start);
}

/** One side of each row's book, from numbered columns or from lists. */
export class SideReader {
  readonly depth: number;
  private readonly priceField: LevelField;
  private readonly quantityField: LevelField;
  private readonly sign: number;
  private readonly hasLists: boolean;
  private readonly selected: number[][];
  private prices: Float64Array[] = [];
  private quantities: Float64Array[] = [];
  private lists: Lists[] = [];

  constructor(context: DecoderContext, side: 'bid' | 'ask') {
    const { file } = context;
    const limit = Math.min(context.depth ?? MAX_DEPTH, MAX_DEPTH);
    this.priceField = `${side}Price`;
    this.quantityField = `${side}Qty`;
    this.sign = side === 'bid' ? 1 : -1;
    this.hasLists = file.hasLists;
    this.selected = [this.priceField, this.quantityField].map((field) =>
      levelColumns(file, field).slice(0, limit).map(context.select),
    );
    this.depth = file.hasLists ? limit : this.selected[0]!.length;
  }

  load(vectors: Vectors): void {
    if (this.hasLists) this.lists = this.selected.flat().map((column) => vectors.lists(column));
    else
      [this.prices = [], this.quantities = []] = this.selected.map((columns) =>
        columns.map((it) => vectors.numbers(it)),
      );
  }

  /** Writes the filled levels from `start` on, and returns how many there are. */
  write(row: number, origin: Origin, cells: Float64Array, start: number): number {
    const end = this.hasLists
      ? this.writeLists(row, origin, cells, start)
      : this.writeColumns(row, origin, cells, start);
    const count = (end - start) >> 1;
    for (let at = start + 2; at < end; at += 2)
      if (this.sign * (cells[at]! - cells[at - 2]!) > 0) {
        sortLevels(cells, start, count, this.sign);
        break;
      }
    return count;
  }

  private writeColumns(row: number, origin: Origin, cells: Float64Array, start: number): number {
    const { prices, quantities } = this;
    let at = start;
    for (let level = 0; level < prices.length; level++)
      at = this.put(prices[level]![row]!, quantities[level]![row]!, level, origin, cells, at);
    return at;
  }

  private writeLists(row: number, origin: Origin, cells: Float64Array, start: number): number {
    const prices = this.lists[0]!;
    const quantities = this.lists[1]!;
    const length = prices.bounds[4 * row + 2]!;
    if (length !== quantities.bounds[4 * row + 2]) {
      const level = Math.min(length, quantities.bounds[4 * row + 2]!);
      throw new BrokenCell(
        level === length ? this.priceField : this.quantityField,
        'is missing; give each price a quantity',
        level,
      );
    }
    const firstPrice = prices.bounds[4 * row]!;
    const firstQuantity = quantities.bounds[4 * row]!;
    let at = start;
    for (let level = 0; level < Math.min(length, this.depth); level++)
      at = this.put(
        prices.items[firstPrice + level]!,
        quantities.items[firstQuantity + level]!,
        level,
        origin,
        cells,
        at,
      );
    return at;
  }

  private put(price: number, quantity: number, level: number, origin: Origin, cells: Float64Array, at: number): number {
    // Feeds mark an empty level's price in many ways, so its size is looked at first.
    const size = origin.quantities.scale(quantity, this.quantityField, level);
    if (!(size > 0) && price !== Infinity) return at;
    const scaledPrice = origin.prices.scale(price, this.priceField, level);
    cells[at] = scaledPrice;
    cells[at + 1] = size;
    return scaledPrice > 0 ? at + 2 : at;
  }
}

export class BookDecoder implements Decoder {
  private readonly bids: SideReader;
  private readonly asks: SideReader;
  private readonly lastPrice: NumberColumn;
  private readonly totalVolume: NumberColumn;
  private readonly statistics: NumberColumn[];

  constructor(private readonly context: DecoderContext) {
    const { columns, priceScale } = context.file;
    this.bids = new SideReader(context, 'bid');
    this.asks = new SideReader(context, 'ask');
    this.lastPrice = new NumberColumn(context, 'lastPrice', Boolean(columns.lastPrice));
    this.totalVolume = new NumberColumn(context, 'totalVolume', Boolean(columns.totalVolume));
    this.statistics = (context.statistics ? BOOK_STATISTICS : []).map(
      (field) =>
        new NumberColumn(
          context,
          field.endsWith('Price') ? `${field} / ${priceScale}` : field,
          Boolean(columns[field]),
        ),
    );
  }

  load(vectors: Vectors): void {
    for (const part of [this.bids, this.asks, this.lastPrice, this.totalVolume, ...this.statistics]) part.load(vectors);
  }

  decode(row: number, time: Micros, origin: Origin): void {
    const { books } = this.context;
    const { statistics } = this;
    const cells = books.spool.reserve(BookField.levels + 2 * (this.bids.depth + this.asks.depth) + statistics.length);
    const start = books.spool.used + BookField.levels;
    const bids = this.bids.write(row, origin, cells, start);
    const asks = this.asks.write(row, origin, cells, start + 2 * bids);
    for (let index = 0; index < statistics.length; index++) {
      const value = statistics[index]!.at(row);
      if (value === Infinity) throw new BrokenCell(BOOK_STATISTICS[index], 'is not a number; correct it');
      cells[start + 2 * (bids + asks) + index] = value;
    }
    const lastPrice = origin.prices.scale(this.lastPrice.at(row), 'lastPrice');
    const totalVolume = origin.quantities.scale(this.totalVolume.at(row), 'totalVolume');
    books.book(time, origin.instrument, bids, asks, lastPrice, totalVolume, statistics.length);
  }
}
