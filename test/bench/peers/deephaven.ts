import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import type { FactorSettings, Instrument, Tape } from '@tranche/contracts';
import { factorsOf, Pipeline } from '@tranche/factors';
import type { Measurement } from '../measurement';
import { runPython, verdict } from './comparison';
import { writeArrays } from './market-arrays';

/** Both sides play the same minutes, and give the median of the timed ones. */
export interface Schedule {
  warmUpMinutes: number;
  timedMinutes: number;
}

/** One minute of events, and our rate on it. */
export interface Stream {
  ours: Measurement;
  instruments: readonly Instrument[];
  tape: Tape;
  rows: number;
  schedule: Schedule;
}

/** By column, then by instrument. */
type Bars = Record<string, (number | null)[]>;

interface Report {
  version: string;
  results: { perSecond: number; bars: Bars }[];
}

const TARGET = 2;
const TOLERANCE = 1e-9;

function barsOf({ instruments, tape }: Stream, settings: FactorSettings): Bars {
  const rows: number[][] = [];
  const pipeline = new Pipeline({
    instruments,
    settings,
    factors: factorsOf(settings, []),
    onBar: ({ instrument, values }) => (rows[instrument] = [...values]),
    onFailure() {},
  });
  pipeline.takeTape(tape);
  pipeline.passTime(pipeline.deadline);
  const cellsOf = (column: number) => rows.map((row) => (Number.isNaN(row[column]) ? null : row[column]!));
  return Object.fromEntries(pipeline.columns.map((name, column) => [name, cellsOf(column)]));
}

function checkBars(ours: Bars, theirs: Bars): void {
  if (!theirs.buyBigAmount) throw new Error('Deephaven computed no flows');
  for (const [column, values] of Object.entries(theirs)) {
    ours[column]!.forEach((own, instrument) => {
      const other = values[instrument];
      const isSame = own === other || Math.abs((own ?? NaN) - (other ?? NaN)) <= TOLERANCE * (1 + Math.abs(own!));
      if (!isSame) throw new Error(`Deephaven's ${column} of instrument ${instrument} is ${other}; ours is ${own}`);
    });
  }
}

/** A row for each stream. Every cell of the peer's last minute must match ours. */
export async function deephavenBeside(
  streams: Stream[],
  settings: FactorSettings,
  directory: string,
): Promise<Measurement[]> {
  const expected = streams.map((stream) => barsOf(stream, settings));
  const inputs = [];
  for (const { tape, instruments, schedule } of streams) {
    const paths = await writeArrays([tape], instruments[0]!, await mkdtemp(join(directory, 'minute-')));
    inputs.push({ ...paths, ...schedule });
  }
  const { bigTradeQuantity } = settings;
  const job = { inputs, directory, bigTradeQuantity, columns: Object.keys(expected[0]!) };
  const report = await runPython<Report>('deephaven', 'deephaven_factors.py', job, true);
  return streams.map(({ ours }, index) => {
    const row = { ...ours, name: `Deephaven, ${ours.name}` };
    if (typeof report === 'string') return { ...row, value: NaN, note: report };
    const { perSecond, bars } = report.results[index]!;
    checkBars(expected[index]!, bars);
    const matched = `${Object.keys(bars).length} columns match`;
    return { ...row, value: perSecond, note: `${report.version}, ${matched}; ${verdict(ours, perSecond, TARGET)}` };
  });
}
