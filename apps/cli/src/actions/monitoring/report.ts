import { DAY, InputError, MILLISECOND, type Micros } from '@tranche/contracts';
import { dataFilesOf, dateSchema, sourceSchema, validate } from '@tranche/datafiles';
import { sumTrades } from '@tranche/datafiles/monitoring';
import { timeZoneOf } from '@tranche/market';
import { TradeTotals } from '@tranche/monitoring';
import { terminalJson } from '@tranche/reports/text';
import { pageHtml, tradePage, tradeReport, tradeXml, type TradeReport } from '@tranche/reports/trades';
import { toStdout } from '@tranche/reports/stdout';
import * as z from 'zod';
import type { SourceFlags } from '../../source-flags';
import { flagName, reportSkipped, sourceFromFlags } from '../sources';
import { readEach } from './data-files';

export interface ReportFlags extends SourceFlags {
  readonly format: keyof typeof FORMATS;
  readonly day?: string;
  readonly fileTimezone?: string;
  readonly live?: boolean;
  readonly archive?: string;
  readonly servers?: string;
}

const FORMATS = {
  xml: tradeXml,
  json: (report: TradeReport) => `${terminalJson(report)}\n`,
  html: (report: TradeReport, notes: readonly string[]) => pageHtml(tradePage(report, notes)),
};

const zoneSchema = sourceSchema.shape.timezone;
const flagsSchema = z.object({ timezone: zoneSchema, fileTimezone: zoneSchema, day: dateSchema.optional() });

function spanOf(day: string, timezone: string): [from: Micros, to: Micros] {
  const midnight = Date.parse(day) * MILLISECOND;
  return [timeZoneOf(timezone).fromLocal(midnight), timeZoneOf(timezone).fromLocal(midnight + DAY)];
}

async function usualZoneOf(path: string | undefined, flags: SourceFlags): Promise<string | undefined> {
  if (path !== undefined)
    for await (const { layout } of dataFilesOf(sourceFromFlags(path, flags))) return layout.timezone;
  return undefined;
}

export async function report(paths: readonly string[], flags: ReportFlags): Promise<void> {
  if (paths.length > 0 === Boolean(flags.live)) throw new InputError('give either files of trades or --live');
  if (!flags.live && (flags.archive ?? flags.servers)) throw new InputError('that is for a running system: add --live');
  const given = validate(flagsSchema, flags, '', flagName);
  const sourceFlags = { ...flags, timezone: given.fileTimezone };
  const timezone = given.timezone ?? given.fileTimezone ?? (await usualZoneOf(paths[0], sourceFlags)) ?? 'UTC';
  const span = given.day === undefined ? undefined : spanOf(given.day, timezone);
  const totals = new TradeTotals(timezone);
  const sum = (files: readonly string[]): ReturnType<typeof readEach> =>
    readEach(files, sourceFlags, (file) => sumTrades(file, totals, { timezone, span }));
  const skipped = await (flags.live
    ? (await import('./live-fills')).withLiveFills(flags, span?.[0] ?? 0, sum)
    : sum(paths));
  const notes = Object.entries(skipped).map(([reason, count]) => `Skipped ${count} ${reason}.`);
  await toStdout([FORMATS[flags.format](tradeReport(totals), notes)]);
  reportSkipped(skipped);
}
