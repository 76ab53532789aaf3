import { calendarNameSchema, InputError, type CalendarName } from '@tranche/contracts';
import { TextSpool, validate } from '@tranche/datafiles';
import { assertLogsListedOnce, readFixLog, readSectors, readTrades } from '@tranche/datafiles/monitoring';
import { calendarOf } from '@tranche/market';
import {
  addLeftOut,
  decimalText,
  FixScanner,
  flowAlerts,
  LEFT_OUT,
  NormLearner,
  OrderFlow,
  SectorIndex,
  type FlowState,
  type MinuteCounts,
  type OrderFlowOptions,
  type Reason,
  type Sector,
} from '@tranche/monitoring';
import { csvTable } from '@tranche/reports/csv';
import { exitWhenReaderLeaves, jsonLine, note, toStdout } from '@tranche/reports/stdout';
import * as z from 'zod';
import type { RemoteFlags } from '../../remote/session';
import { flagName, reportSkipped } from '../sources';
import { readEach } from './data-files';

export interface SurveilFlags extends RemoteFlags {
  readonly sectors?: string;
  readonly norms?: string;
  readonly decimal?: '.' | ',';
  readonly calendar?: string;
  readonly children?: string[];
  readonly learn?: boolean;
  readonly ignoreChecksums?: boolean;
  readonly live?: boolean;
  readonly ownOrders?: boolean;
  readonly keepOpen?: boolean;
}

export async function readTables(flags: SurveilFlags): Promise<{ sectors: Sector[]; calendar: CalendarName }> {
  const { calendar } = validate(z.object({ calendar: calendarNameSchema.default('us-equity') }), flags, '', flagName);
  if (!flags.sectors) throw new InputError('give --sectors, a table with symbol, and sector or GICS Sector');
  if (!flags.norms && !flags.learn)
    throw new InputError('give --norms; --learn makes them from the logs of earlier days');
  const { sectors, unmatched } = await readSectors(calendar, flags.sectors, flags.norms, flags.decimal);
  const unwatched = sectors.filter(({ maxOrders }) => flags.norms && maxOrders.length === 0).map(({ name }) => name);
  if (unmatched.length > 0) note(`Sectors with norms and no symbol: ${unmatched.slice(0, 20).join(', ')}.`);
  if (unwatched.length > 0) note(`Sectors with no norm, which raise no alert: ${unwatched.slice(0, 20).join(', ')}.`);
  return { sectors, calendar };
}

export function reportCounts({ counted, leftOut, unknownSymbols }: Omit<FlowState, 'open' | 'closedBefore'>): void {
  note(`Counted ${counted} orders.`);
  reportSkipped(
    Object.fromEntries(Object.entries(leftOut).map(([reason, count]) => [LEFT_OUT[reason as Reason], count])),
  );
  if (unknownSymbols.length > 0) note(`Symbols without a sector include ${unknownSymbols.join(', ')}.`);
  if ((leftOut.badChecksum ?? 0) > counted) note('If the log was edited, add --ignore-checksums.');
}

export function noFixIn(log: string): InputError {
  return new InputError(
    `${log} holds no FIX message: one begins like 8=FIX.4.2, with SOH, "|" or ";" between its fields`,
  );
}

async function countLogs(logs: readonly string[], flags: SurveilFlags, options: OrderFlowOptions): Promise<OrderFlow> {
  await assertLogsListedOnce(logs);
  const flow = new OrderFlow(options);
  const scanner = new FixScanner((order) => flow.take(order), !flags.ignoreChecksums);
  for (const log of logs) {
    const before = scanner.messages;
    let isEmpty = true;
    for await (const piece of readFixLog(log)) {
      isEmpty &&= piece.trim() === '';
      scanner.push(piece);
    }
    scanner.push('', true);
    if (!isEmpty && scanner.messages === before) throw noFixIn(log);
  }
  addLeftOut(flow.leftOut, scanner.leftOut);
  return flow;
}

async function countChildren(paths: readonly string[], options: OrderFlowOptions): Promise<OrderFlow> {
  let flow = new OrderFlow(options);
  const skipped = await readEach(paths, { columns: 'time=sentAt' }, (file) => {
    const before = flow.state;
    return readTrades(file, 'UTC', () => {
      flow = new OrderFlow(options, before);
      return (time, symbol, _price, size) =>
        flow.take({ time, symbol, quantity: decimalText(size), id: 0, isResend: false });
    });
  });
  reportSkipped(skipped);
  return flow;
}

export async function surveil(logs: readonly string[], flags: SurveilFlags): Promise<void> {
  if (flags.ownOrders || flags.keepOpen || flags.servers)
    throw new InputError('that is for a running system: add --live');
  if (logs.length > 0 === Boolean(flags.children)) throw new InputError('give either FIX logs or --children');
  const { sectors, calendar } = await readTables(flags);
  const index = new SectorIndex(sectors);
  const lines = new TextSpool('alerts');
  const learner = new NormLearner();
  // A log that is still being written has no end to wait for.
  const printsAtOnce = logs.includes('-');
  if (printsAtOnce) exitWhenReaderLeaves();
  const print = (alert: object): unknown =>
    printsAtOnce ? process.stdout.write(jsonLine(alert)) : lines.add(jsonLine(alert));
  const onClosed = (minute: MinuteCounts): void =>
    flags.learn ? learner.add(minute) : flowAlerts(minute, index).forEach(print);
  const options = { index, calendar: calendarOf(calendar), isInOrder: !flags.learn && !flags.children, onClosed };
  const flow = await (flags.children ? countChildren(flags.children, options) : countLogs(logs, flags, options));
  flow.closeBefore(Infinity);
  reportCounts(flow.state);
  if (!flags.learn) return toStdout(lines.read());
  if (learner.dayCount < 2)
    throw new InputError(`norms need the orders of two trading days or more, and this has ${learner.dayCount}`);
  await toStdout([csvTable(['sector', 'timeslice', 'maxOrders'], learner.norms())]);
  note(`Learned from ${learner.dayCount} days.`);
}
