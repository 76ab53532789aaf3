import { InputError } from '@tranche/contracts';
import { sourceSchema, validate, type Skipped, type Source } from '@tranche/datafiles';
import { note } from '@tranche/reports/stdout';
import type { SourceFlags } from '../source-flags';

function parseColumns(text: string): Record<string, string | number> {
  const pairs = text.split(',').map((pair) => {
    const [, field, column] = /^\s*(\w+)\s*=\s*(.*\S)\s*$/.exec(pair) ?? [];
    if (!field || !column) throw new InputError(`--columns: "${pair}" is not field=column, as in time=When or price=2`);
    return [field, /^\d+$/.test(column) ? Number(column) : column] as const;
  });
  return Object.fromEntries(pairs);
}

export const flagName = (path: readonly PropertyKey[]): string =>
  `--${String(path[0]).replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)} ${path.slice(1).join('.')}`.trim();

export function sourceFromFlags(path: string, flags: SourceFlags): Source {
  const { venue, symbol, date, timezone, timeUnit, dateOrder, decimal, priceScale } = flags;
  const columns = flags.columns === undefined ? undefined : parseColumns(flags.columns);
  const given = { path, venue, symbol, date, timezone, timeUnit, dateOrder, decimal, priceScale, columns };
  return validate(sourceSchema, given, '', flagName);
}

export function reportSkipped(skipped: Readonly<Skipped>): void {
  for (const [reason, count] of Object.entries(skipped)) note(`Skipped ${count} ${reason}.`);
}
