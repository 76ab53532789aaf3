import type { Nbbo } from '@tranche/monitoring';
import { csvTable } from '@tranche/reports/csv';
import { tableOf, terminalJson, terminalTable } from '@tranche/reports/terminal';
import { toStdout } from '@tranche/reports/stdout';
import type { NbboFlags } from './quote-files';

const FIELDS = ['symbol', 'time', 'bid', 'bidSize', 'bidExchange', 'ask', 'askSize', 'askExchange', 'crossed'];
const STATISTICS = ['tradeCount', 'meanPrice', 'stdDevPrice', 'meanSize', 'stdDevSize'];

function nbboText(rows: readonly Nbbo[], { json, csv }: NbboFlags): string {
  if (json) return `${terminalJson(rows)}\n`;
  if (csv)
    return csvTable(
      [...FIELDS, ...STATISTICS],
      rows.map((row) => ({ ...row, crossed: String(row.crossed) })),
    );
  const table = tableOf('', rows, [
    { title: 'Symbol', cell: (it) => it.symbol },
    { title: 'Time', cell: (it) => it.time },
    ...(['bid', 'ask'] as const).flatMap((side) => [
      { title: side === 'bid' ? 'Bid' : 'Ask', figure: 'exact' as const, cell: (it: Nbbo) => it[side] },
      { title: 'Size', figure: 'exact' as const, cell: (it: Nbbo) => it[`${side}Size`] },
      { title: 'On', cell: (it: Nbbo) => it[`${side}Exchange`] },
    ]),
    { title: 'Crossed', cell: (it) => (it.crossed ? 'yes' : 'no') },
    { title: 'Trades', figure: 'exact', cell: (it) => it.tradeCount },
    { title: 'Mean price', figure: 'price', cell: (it) => it.meanPrice },
    { title: 'Std dev', figure: 'price', cell: (it) => it.stdDevPrice },
    { title: 'Mean size', figure: 'price', cell: (it) => it.meanSize },
    { title: 'Std dev', figure: 'price', cell: (it) => it.stdDevSize },
  ]);
  return `${terminalTable(table)}\n`;
}

export const printNbbo = (rows: readonly Nbbo[], flags: NbboFlags): Promise<void> => toStdout([nbboText(rows, flags)]);

export async function nbboLive(flags: NbboFlags): Promise<void> {
  const { withClient } = await import('../../remote/session');
  await withClient(flags, async ({ monitoring }) => {
    const rows: Nbbo[] = [];
    for await (const row of monitoring.nbbo(flags.symbol)) rows.push(row);
    await printNbbo(rows, flags);
  });
}
