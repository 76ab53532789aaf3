import type { Client } from '@tranche/client';
import { InputError } from '@tranche/contracts';
import { assertLogsListedOnce, readFixLog } from '@tranche/datafiles/monitoring';
import { addLeftOut, type Activity, type LeftOut } from '@tranche/monitoring';
import { note } from '@tranche/reports/stdout';
import { terminalTable } from '@tranche/reports/terminal';
import { print, withClient } from '../../remote/session';
import { noFixIn, readTables, reportCounts, type SurveilFlags } from './surveil';

/** Even as JSON, where SOH takes six characters, this much fits in one request. */
const BATCH_BYTES = 65_536;
// eslint-disable-next-line no-control-regex -- SOH is FIX's own separator
const THROUGH_LAST_CHECKSUM = /^.*[\x01|;]10=\d{3}/s;

/** Pieces that end with a message, so that none is split between two requests. */
async function* batchesOf(log: string): AsyncGenerator<string> {
  let rest = '';
  for await (const piece of readFixLog(log)) {
    for (rest += piece; ;) {
      const head = rest.slice(0, BATCH_BYTES);
      const batch = THROUGH_LAST_CHECKSUM.exec(head)?.[0] ?? (head.length === BATCH_BYTES ? head : '');
      if (batch === '') break;
      rest = rest.slice(batch.length);
      yield batch;
    }
  }
  yield rest;
}

async function sendLogs({ monitoring }: Client, logs: readonly string[], flags: SurveilFlags): Promise<void> {
  const leftOut: LeftOut = {};
  let counted = 0;
  for (const path of logs) {
    let hasFix = false;
    for await (const log of batchesOf(path)) {
      if (!/8=FIXT?\./.test(log)) continue;
      hasFix = true;
      const reply = await monitoring.sendFix({ log, encoding: 'latin1', verifyChecksums: !flags.ignoreChecksums });
      counted += reply.counted;
      addLeftOut(leftOut, reply.leftOut);
    }
    if (!hasFix) throw noFixIn(path);
  }
  if (!flags.keepOpen) await monitoring.sendFix({ end: true });
  const unknownSymbols = leftOut.unknownSymbol ? (await monitoring.activity()).fix.unknownSymbols : [];
  reportCounts({ counted, leftOut, unknownSymbols });
}

function activityText(activity: Activity): string {
  const rows = (['fix', 'own'] as const).flatMap((source) =>
    activity[source].minutes.flatMap(({ start, timeslice, isOpen, sectors }) =>
      sectors.map((it) => [
        source,
        start,
        timeslice,
        it.sector,
        it.orderCount,
        it.maxOrders,
        it.totalShares,
        isOpen ? 'open' : '',
      ]),
    ),
  );
  if (rows.length === 0) return activity.sectors.length > 0 ? 'No order has been counted.' : 'No sectors are loaded.';
  const figures = ['Orders', 'Norm', 'Shares'].map((title) => ({ title, figure: 'exact' as const }));
  const columns = [
    ...['Source', 'Minute', 'Timeslice', 'Sector'].map((title) => ({ title })),
    ...figures,
    { title: '' },
  ];
  return terminalTable({ columns, rows });
}

export async function surveilLive(logs: readonly string[], flags: SurveilFlags): Promise<void> {
  if (flags.children) throw new InputError('a running system watches its own children: use --own-orders');
  await assertLogsListedOnce(logs);
  const tables =
    flags.sectors || flags.norms || flags.calendar || flags.ownOrders ? await readTables(flags) : undefined;
  await withClient(flags, async (client) => {
    if (tables) {
      await client.monitoring.setSectors({ ...tables, ownOrders: flags.ownOrders });
      note(`Loaded ${tables.sectors.length} sectors; our own orders are ${flags.ownOrders ? '' : 'not '}watched.`);
    }
    if (logs.length > 0) await sendLogs(client, logs, flags);
    else if (!tables) print(flags, await client.monitoring.activity(), activityText);
  });
}
