import { InputError, MINUTE, type Micros } from '@tranche/contracts';
import { BrokenCell } from './broken-row';
import type { DataFile } from './data-file';
import { sqlText } from './database';
import { UNLISTED } from './instrument-matcher';
import { MINUTES_IN_DAY } from './profile-table';
import { scanRows, type Batch, type Labels, type RowReader } from './scan-rows';
import type { Skipped } from './skipped';

export interface VolumeOptions {
  /** The zone of the file's times, where they have none. */
  readonly timezone: string;
  /** The zone that minutes and days are counted in. */
  readonly profileTimezone: string;
  /** Only days before this one (YYYY-MM-DD) count. */
  readonly before?: string | undefined;
  isWanted(labels: Labels): boolean;
}

const WANTED = {};

class VolumeReader implements RowReader<object> {
  readonly columns: readonly string[];
  readonly volumes = new Array<number>(MINUTES_IN_DAY).fill(0);
  laterRows = 0;
  /** The least time between two candles. */
  interval: Micros = Infinity;
  private lastTime: Micros = NaN;
  private readonly field: 'volume' | 'quantity';
  private readonly endMinute: number;

  constructor(
    { layout }: DataFile,
    private readonly options: VolumeOptions,
  ) {
    this.field = layout.kind === 'candle' ? 'volume' : 'quantity';
    this.endMinute = options.before ? (Date.parse(options.before) * 1000) / MINUTE : Infinity;
    const local = `timezone(${sqlText(options.profileTimezone)}, to_timestamp(CASE WHEN abs(time) < 1e16 THEN floor(time / 1e6) END))`;
    this.columns = [
      `CASE WHEN ${layout.tradeWhen ?? true} THEN ${this.field} ELSE 0 END::DOUBLE`,
      `floor(epoch(${local}) / 60)`,
    ];
  }

  groupOf(labels: Labels): object | string {
    return this.options.isWanted(labels) ? WANTED : UNLISTED;
  }

  take({ times, groups, vectors }: Batch<object>): void {
    const amounts = vectors.numbers(0);
    const minutes = vectors.numbers(1);
    for (let row = 0; row < times.length; row++) {
      if (!groups[row]) continue;
      const amount = amounts[row]!;
      if (!(amount >= 0 && amount < Infinity))
        throw new BrokenCell(this.field, 'is not a number of 0 or more; correct it').at(row);
      this.interval = Math.min(this.interval, Math.abs(times[row]! - this.lastTime) || Infinity);
      this.lastTime = times[row]!;
      if (minutes[row]! < this.endMinute) this.volumes[minutes[row]! % MINUTES_IN_DAY]! += amount;
      else this.laterRows++;
    }
  }
}

/** Adds a file's traded volume to each minute of the day. A longer candle is spread evenly over its minutes. */
export async function addVolumes(weights: number[], file: DataFile, options: VolumeOptions): Promise<Skipped> {
  const { layout, table } = file;
  const isCandles = layout.kind === 'candle';
  if (!isCandles && layout.kind !== 'trade' && !layout.tradeWhen)
    throw new InputError(`${table.path} holds books; a profile needs trades, candles or a "minute,weight" table`);
  const scan = { timezone: options.timezone, ordered: isCandles };
  const { reader, skipped } = await scanRows<object, VolumeReader>(file, scan, () => new VolumeReader(file, options));
  const span = isCandles && reader.interval < Infinity ? Math.max(1, Math.round(reader.interval / MINUTE)) : 1;
  if (span >= MINUTES_IN_DAY)
    throw new InputError(`${table.path} has one candle a day or fewer; a profile needs shorter ones`);
  reader.volumes.forEach((volume, minute) => {
    for (let offset = 0; offset < span; offset++) weights[(minute + offset) % MINUTES_IN_DAY]! += volume / span;
  });
  return reader.laterRows > 0 ? { ...skipped, [`rows from ${options.before} on`]: reader.laterRows } : skipped;
}
