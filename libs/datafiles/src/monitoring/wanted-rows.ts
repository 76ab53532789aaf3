import { InputError } from '@tranche/contracts';
import { BrokenCell } from '../broken-row';
import type { DataFile } from '../data-file';
import type { Labels } from '../scan-rows';
import type { Field } from '../source';

export const OTHER_INSTRUMENTS = 'rows of other symbols or venues';

// A difference in the fifteenth digit is the residue of binary arithmetic.
const RELATIVE_NOISE = 1e-14;

export interface Place {
  readonly symbol: string;
  readonly exchange: string;
}

export function assertHasSymbols(file: DataFile): void {
  if (!file.columns.symbol && !file.symbol) throw new InputError(`${file.table.path} names no symbol; add --symbol`);
}

const matches = (name: string, wanted: string | undefined): boolean =>
  wanted === undefined || name.toLowerCase() === wanted.toLowerCase();

/** Where a row was quoted or traded, or the reason to leave it out. */
export function placeOf({ source, symbol: given = '' }: DataFile, labels: Labels): Place | string {
  const symbol = labels.symbol ?? given;
  const exchange = labels.exchange ?? labels.venue ?? source.venue ?? '';
  const isWanted = matches(symbol, source.symbol) && matches(exchange, source.venue);
  return isWanted ? { symbol, exchange } : OTHER_INSTRUMENTS;
}

export function zoneOf({ source, layout }: DataFile, otherwise: string): string {
  return source.timezone ?? layout.timezone ?? otherwise;
}

/** A price or size, without the noise that would lift 158.8 over a limit of 158.8. An empty cell is 0. */
export function amountOf(value: number, field: Field, row: number): number {
  if (value < 0) throw new BrokenCell(field, 'is negative; correct it or remove the row').at(row);
  if (value === Infinity)
    throw new BrokenCell(field, 'is not a number; correct it, or give --decimal if the file uses the other mark').at(
      row,
    );
  const rounded = Math.round(value * 1e8) / 1e8;
  return Math.abs(rounded - value) <= value * RELATIVE_NOISE ? rounded : value || 0;
}
