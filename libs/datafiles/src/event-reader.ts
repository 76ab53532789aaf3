import { InputError, type Instrument } from '@tranche/contracts';
import { BrokenCell } from './broken-row';
import type { DataFile } from './data-file';
import { BookDecoder } from './decode-books';
import { QuoteDecoder } from './decode-quotes';
import { TradeDecoder } from './decode-trades';
import { UpdateDecoder } from './decode-updates';
import type { Decoder, DecoderContext, Origin, ReadOptions } from './decoder';
import type { EventWriter } from './event-writer';
import { NoScaler, Scaler } from './scaler';
import type { Batch, Labels, RowReader } from './scan-rows';
import type { Skipped } from './skipped';

const CELLS_WORTH_A_WRITE = 2 ** 16;
const DECODERS = { book: BookDecoder, update: UpdateDecoder, quote: QuoteDecoder, trade: TradeDecoder };

export interface EventReaderOptions extends ReadOptions {
  readonly file: DataFile;
  readonly books: EventWriter;
  readonly trades: EventWriter;
  readonly instruments: readonly Instrument[];
  /** Or the reason to leave the rows out. */
  indexOf(labels: Labels): number | string;
}

/** Reads the rows of one file as events of a scenario's instruments. */
export class EventReader implements RowReader<Origin> {
  readonly columns: string[] = [];
  readonly skipped: Skipped = {};
  private readonly decoders: Decoder[];

  constructor(readonly options: EventReaderOptions) {
    const { layout, table } = options.file;
    if (layout.kind === 'candle')
      throw new InputError(
        `${table.path} holds candles or volumes, which orders cannot trade against; list it under "profiles", or map its prices with "columns"`,
      );
    const context: DecoderContext = { ...options, skipped: this.skipped, select: (sql) => this.columns.push(sql) - 1 };
    this.decoders = [new DECODERS[layout.kind](context), ...(layout.tradeWhen ? [new TradeDecoder(context)] : [])];
  }

  groupOf(labels: Labels): Origin | string {
    const { file, instruments, indexOf } = this.options;
    const instrument = indexOf(labels);
    if (typeof instrument === 'string') return instrument;
    const Converter = this.options.unscaled ? NoScaler : Scaler;
    return {
      instrument,
      exchange: labels.exchange ?? '',
      prices: new Converter(instruments[instrument]!, 'priceDecimals', file.priceScale),
      quantities: new Converter(instruments[instrument]!, 'quantityDecimals'),
    };
  }

  take(batch: Batch<Origin>): Promise<void> {
    for (const decoder of this.decoders) decodeBatch(decoder, batch);
    return this.flush(CELLS_WORTH_A_WRITE);
  }

  finish(): Promise<void> {
    for (const decoder of this.decoders) decoder.finish?.();
    return this.flush(1);
  }

  private async flush(least: number): Promise<void> {
    await this.options.books.spool.flush(least);
    await this.options.trades.spool.flush(least);
  }
}

function decodeBatch(decoder: Decoder, { times, groups, vectors }: Batch<Origin>): void {
  decoder.load(vectors);
  let row = 0;
  try {
    for (; row < times.length; row++) {
      const origin = groups[row];
      if (origin) decoder.decode(row, times[row]!, origin);
    }
  } catch (error) {
    throw error instanceof BrokenCell ? error.at(row) : error;
  }
}
