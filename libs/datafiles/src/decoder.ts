import type { Micros } from '@tranche/contracts';
import type { DataFile } from './data-file';
import type { EventWriter } from './event-writer';
import type { Scaler } from './scaler';
import type { Skipped } from './skipped';
import type { Vectors } from './vectors';

export interface ReadOptions {
  /** The most levels of a side to read. Default: all, up to 1,000; for incremental books, 50. */
  readonly depth?: number;
  /** Also read `BOOK_STATISTICS` and the aggressors' order numbers. */
  readonly statistics?: boolean;
  /** Leaves prices and quantities as doubles, for instruments whose decimals nobody has given. */
  readonly unscaled?: boolean;
}

/** What a row belongs to. */
export interface Origin {
  readonly instrument: number;
  readonly exchange: string;
  readonly prices: Scaler;
  readonly quantities: Scaler;
}

export interface DecoderContext extends ReadOptions {
  readonly file: DataFile;
  readonly books: EventWriter;
  readonly trades: EventWriter;
  readonly skipped: Skipped;
  /** Asks for an SQL expression over the file's relation, and gives its index in each batch. */
  select(expression: string): number;
}

/** Turns rows of one kind into events. */
export interface Decoder {
  load(vectors: Vectors): void;
  decode(row: number, time: Micros, origin: Origin): void;
  finish?(): void;
}

const NO_NUMBERS: Float64Array = new Float64Array(0);

/** One number of each row. A field that the file lacks reads as NaN, and costs DuckDB nothing. */
export class NumberColumn {
  private values = NO_NUMBERS;
  private readonly index: number;

  constructor(context: DecoderContext, expression: string, isPresent = true) {
    this.index = isPresent ? context.select(expression) : -1;
  }

  load(vectors: Vectors): void {
    if (this.index >= 0) this.values = vectors.numbers(this.index);
  }

  at(row: number): number {
    return this.index < 0 ? NaN : this.values[row]!;
  }
}
