import { createReadStream } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { MINUTE, toIso, type InstrumentRef, type Micros } from '@tranche/contracts';
import { sqlPath, sqlText, TextSpool, withConnection } from '@tranche/datafiles';
import type { ClosedBar } from '@tranche/factors';
import { csvTable } from '../csv';

type Row = Pick<ClosedBar, 'instrument' | 'time' | 'values'>;

export interface FactorTableOptions {
  readonly columns: readonly string[];
  readonly instruments: readonly InstrumentRef[];
  /** Minutes ahead, one column of forward returns for each. */
  readonly labels?: readonly number[];
  readonly format?: 'csv' | 'parquet';
}

const quoted = (text: string): string => `"${text.replaceAll('"', '""')}"`;
const compare = (a: string, b: string): number => Number(a > b) - Number(a < b);

/** Bars as a table in a temporary file, by minute, venue and symbol. Only minutes that await a label stay in memory. */
export class FactorTable {
  rowCount = 0;
  private readonly lines = new TextSpool('factors');
  private readonly labels: readonly number[];
  private readonly header: readonly string[];
  private readonly names: readonly string[];
  private readonly ranks: number[] = [];
  private readonly closeColumn: number;
  private readonly minutes = new Map<Micros, Map<number, Float64Array>>();
  /** For each column, the first value that is not null, and whether another has differed. */
  private readonly firstValues: Float64Array;
  private readonly varies: boolean[];

  constructor(private readonly options: FactorTableOptions) {
    const { columns, instruments, format, labels = [] } = options;
    this.labels = labels;
    this.header = [...columns, ...labels.map((minutes) => `forwardReturn${minutes}m`)];
    this.lines.add(`${['time', 'venue', 'symbol', ...this.header].join()}\n`);
    // Parquet is no spreadsheet, so its names need no guard against formulas.
    this.names = instruments.map(({ venue, symbol }) =>
      format === 'parquet' ? `${quoted(venue)},${quoted(symbol)}` : csvTable([venue, symbol], []).slice(0, -1),
    );
    [...instruments.entries()]
      .sort(([, a], [, b]) => compare(a.venue, b.venue) || compare(a.symbol, b.symbol))
      .forEach(([index], rank) => (this.ranks[index] = rank));
    this.closeColumn = columns.indexOf('close');
    this.firstValues = new Float64Array(columns.length).fill(NaN);
    this.varies = columns.map(() => false);
  }

  /** The columns that tell a model nothing. */
  get idleColumns(): Record<'null' | 'constant', string[]> {
    const idle = (isNull: boolean): string[] =>
      this.options.columns.filter(
        (_, index) => !this.varies[index] && Number.isNaN(this.firstValues[index]) === isNull,
      );
    return { null: idle(true), constant: idle(false) };
  }

  /** Takes bars in the order of their minutes. */
  add({ instrument, time, values }: Row): void {
    if (!this.minutes.has(time)) {
      this.writeBefore(time - Math.max(0, ...this.labels) * MINUTE);
      this.minutes.set(time, new Map());
    }
    this.minutes.get(time)!.set(instrument, values.slice());
    this.noteVariety(values);
    this.rowCount++;
  }

  /** Writes the minutes that are held back. After it, bars may start again from any time. */
  flush(): void {
    this.writeBefore(Infinity);
  }

  async *read(): AsyncIterable<Uint8Array> {
    this.flush();
    yield* this.options.format === 'parquet' ? this.asParquet() : this.lines.read();
  }

  close(): void {
    this.lines.close();
  }

  private writeBefore(end: Micros): void {
    for (const [time, bars] of this.minutes) {
      if (time >= end) break;
      const start = `${toIso(time).slice(0, -'.000Z'.length)}Z,`;
      for (const instrument of [...bars.keys()].sort((a, b) => this.ranks[a]! - this.ranks[b]!))
        this.lines.add(`${start}${this.names[instrument]},${this.cellsOf(time, instrument, bars.get(instrument)!)}\n`);
      this.minutes.delete(time);
    }
  }

  private cellsOf(time: Micros, instrument: number, values: Float64Array): string {
    const { closeColumn } = this;
    const returns = this.labels.map((minutes) => {
      const later = this.minutes.get(time + minutes * MINUTE)?.get(instrument)?.[closeColumn] ?? NaN;
      return later / values[closeColumn]! - 1;
    });
    return [values.join(), ...returns].join().replaceAll('NaN', '');
  }

  private noteVariety(values: Float64Array): void {
    const { firstValues, varies } = this;
    for (let index = 0; index < values.length; index++) {
      const value = values[index]!;
      if (Number.isNaN(firstValues[index])) firstValues[index] = value;
      else if (value !== firstValues[index] && !Number.isNaN(value)) varies[index] = true;
    }
  }

  /** DuckDB needs files with names, which last only as long as the conversion. */
  private async *asParquet(): AsyncIterable<Uint8Array> {
    const folder = await mkdtemp(join(tmpdir(), 'tranche-factors-'));
    const [csv, parquet] = [join(folder, 'rows.csv'), join(folder, 'rows.parquet')];
    const types = this.header.map((name) => `${sqlText(name)}: 'DOUBLE'`);
    const rows = `read_csv(${sqlPath(csv)}, auto_detect = false, header = true, hive_partitioning = false, quote = '"',
      escape = '"', columns = {time: 'TIMESTAMPTZ', venue: 'VARCHAR', symbol: 'VARCHAR', ${types.join()}})`;
    try {
      await writeFile(csv, this.lines.read());
      await withConnection('UTC', (connection) =>
        connection.run(`COPY (FROM ${rows}) TO ${sqlText(parquet)} (FORMAT parquet)`),
      );
      yield* createReadStream(parquet);
    } finally {
      await rm(folder, { recursive: true });
    }
  }
}
