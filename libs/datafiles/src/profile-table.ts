import { InputError } from '@tranche/contracts';
import { findDecimalMark, readNumber, type DecimalMark } from './number-style';
import { plainName, tablesOf } from './table';
import { readUserTable } from './user-table';

export const MINUTES_IN_DAY = 1440;

const COLUMNS = ['minute', 'weight'] as const;

export async function isProfileTable(path: string): Promise<boolean> {
  for await (const { names } of tablesOf(path))
    if (COLUMNS.some((column) => names.map(plainName).includes(column))) return true;
  return false;
}

function minuteOfDay(text: string): number | undefined {
  const [, hours, minutes, half] = /^(\d{1,2})[:.]([0-5]\d)(?::00(?:\.0+)?)?\s*([ap]m)?$/i.exec(text) ?? [];
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  return Number(hours) < (half ? 13 : 24) ? hour * 60 + Number(minutes) : undefined;
}

/** The weight of each minute of the day, from a `minute,weight` table. */
export async function readProfileTable(path: string, decimal?: DecimalMark): Promise<number[]> {
  const rows = await readUserTable(path, COLUMNS);
  const amounts = rows.map(({ cells }) => cells.weight.replace(/\s*%$/, ''));
  const mark = decimal ?? findDecimalMark(path, amounts, rows[0]?.delimiter);
  const weights = new Array<number | undefined>(MINUTES_IN_DAY).fill(undefined);
  rows.forEach(({ place, cells }, index) => {
    const minute = minuteOfDay(cells.minute);
    const weight = readNumber(amounts[index]!, mark) / (cells.weight.endsWith('%') ? 100 : 1);
    if (minute === undefined)
      throw new InputError(`${place}: the minute is ${JSON.stringify(cells.minute)}; write HH:MM, such as 09:30`);
    if (!(weight >= 0 && weight < Infinity))
      throw new InputError(`${place}: the weight is ${JSON.stringify(cells.weight)}; write a number that is 0 or more`);
    if (weights[minute] !== undefined) throw new InputError(`${place}: ${cells.minute} appears twice; keep one row`);
    weights[minute] = weight;
  });
  if (!weights.some(Boolean)) throw new InputError(`${path} has no minute with a weight above 0`);
  return weights.map((weight) => weight ?? 0);
}

/** A `minute,weight` table of the minutes that have any weight. */
export function formatProfileTable(weights: readonly number[]): string {
  const pad = (part: number): string => String(part).padStart(2, '0');
  const rows = weights.map((weight, minute) =>
    weight > 0 ? `${pad(Math.floor(minute / 60))}:${pad(minute % 60)},${Number(weight.toPrecision(12))}\n` : '',
  );
  return `${COLUMNS.join()}\n${rows.join('')}`;
}
