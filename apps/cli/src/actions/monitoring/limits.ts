import type { Client } from '@tranche/client';
import { InputError } from '@tranche/contracts/wire';
import {
  LIMIT_FIELDS,
  type LimitField,
  type NbboPage,
  type PriceLimits,
  type QuoteSettings,
} from '@tranche/monitoring';
import { csvTable } from '@tranche/reports/csv';
import { note } from '@tranche/reports/stdout';
import { terminalFacts, terminalTable } from '@tranche/reports/terminal';
import { print, signature, withClient, type ChangeFlags } from '../../remote/session';

export interface PriceLimitFlags extends ChangeFlags, Partial<Record<LimitField, string>>, Partial<QuoteSettings> {
  readonly csv?: boolean;
  readonly replace?: boolean;
  readonly decimal?: '.' | ',';
}

const TITLES = ['Bid', 'Ask'].flatMap((side) => [`${side} high`, 'reset', `${side} low`, 'reset']);

function limitsText(table: readonly PriceLimits[]): string {
  if (table.length === 0) return 'No limits.';
  return terminalTable({
    columns: [{ title: 'Symbol' }, ...TITLES.map((title) => ({ title, figure: 'exact' as const }))],
    rows: table.map((row) => [row.symbol, ...LIMIT_FIELDS.map((field) => row[field] ?? null)]),
  });
}

async function printTable({ monitoring }: Client, symbol: string | undefined, flags: PriceLimitFlags): Promise<void> {
  const table: PriceLimits[] = [];
  for await (const row of monitoring.limits(symbol)) table.push(row);
  if (flags.csv) process.stdout.write(csvTable(['symbol', ...LIMIT_FIELDS], table));
  else print(flags, table, limitsText);
}

const printChanged = (flags: PriceLimitFlags, { changed }: { changed: number }): void =>
  print(flags, { changed }, () => `Rows changed: ${changed}`);

export function list(symbol: string | undefined, flags: PriceLimitFlags): Promise<void> {
  return withClient(flags, (client) => printTable(client, symbol, flags));
}

export function set(symbol: string, flags: PriceLimitFlags): Promise<void> {
  const given = LIMIT_FIELDS.filter((field) => flags[field] !== undefined);
  if (given.length === 0) throw new InputError('give a limit to set, such as --bid-high-trigger 158.80');
  const row = { symbol, ...Object.fromEntries(given.map((field) => [field, flags[field] || null])) };
  return withClient(flags, async (client) => {
    await client.monitoring.setLimits([row], signature(flags));
    await printTable(client, symbol, flags);
    if ((await client.monitoring.nbbo(symbol).next()).done) note(`No quote of ${symbol} has come in yet.`);
  });
}

export async function load(file: string, flags: PriceLimitFlags): Promise<void> {
  const table = await (await import('@tranche/datafiles/monitoring')).readLimits(file, flags.decimal);
  const options = { ...signature(flags), replace: flags.replace, wholeRows: true };
  await withClient(flags, async ({ monitoring }) => printChanged(flags, await monitoring.setLimits(table, options)));
}

export function remove(symbols: readonly string[], flags: PriceLimitFlags): Promise<void> {
  return withClient(flags, async ({ monitoring }) =>
    printChanged(flags, await monitoring.removeLimits([...new Set(symbols)], signature(flags))),
  );
}

export function settings(flags: PriceLimitFlags): Promise<void> {
  const { maxQuoteAgeSeconds, regularHours, calendar } = flags;
  return withClient(flags, async (client) => {
    if (maxQuoteAgeSeconds ?? regularHours ?? calendar)
      await client.monitoring.setQuoteSettings({ ...signature(flags), maxQuoteAgeSeconds, regularHours, calendar });
    print(flags, (await client.call<NbboPage>('monitor.nbbo', { limit: 1 })).settings, (it) =>
      terminalFacts([
        ['Oldest quote', it.maxQuoteAgeSeconds === undefined ? 'no limit' : `${it.maxQuoteAgeSeconds} s`],
        ['Hours', it.regularHours ? `those of ${it.calendar}` : 'all'],
      ]),
    );
  });
}
