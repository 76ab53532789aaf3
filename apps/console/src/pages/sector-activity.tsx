import type { Activity, MinuteActivity } from '@tranche/monitoring';
import { useState, type ReactNode } from 'react';
import { clock, counted, figure } from '../data/figures';
import { useRead } from '../data/use-read';
import { Empty, Panel, Tabs } from '../ui/parts';
import { figureColumn, Table, textColumn, type Column } from '../ui/table';

const ACTIVITY_MS = 2_000;
const MINUTES_SHOWN = 15;
const SOURCES = { 'Own orders': 'own', FIX: 'fix' } as const;

interface SectorRow {
  readonly sector: string;
  readonly minutes: readonly { start: string; orderCount: number; maxOrders: number | null }[];
}

function Bars({ minutes }: SectorRow): ReactNode {
  const most = Math.max(1, ...minutes.map(({ orderCount, maxOrders }) => Math.max(orderCount, maxOrders ?? 0)));
  return (
    <span className="bars">
      {minutes.map(({ start, orderCount, maxOrders }) => (
        <i
          key={start}
          className={orderCount > (maxOrders ?? Infinity) ? 'warn' : 'Placing'}
          style={{ height: `${(100 * orderCount) / most}%` }}
          title={`${clock(start)}: ${counted(orderCount, 'order')}`}
        />
      ))}
    </span>
  );
}

const COLUMNS: Column<SectorRow>[] = [
  textColumn('Sector', 110, ({ sector }) => sector),
  textColumn('Orders by minute', 130, (row) => <Bars {...row} />),
  figureColumn('Latest', 56, ({ minutes }) => figure(minutes.at(-1)?.orderCount)),
  figureColumn('Norm', 52, ({ minutes }) => figure(minutes.at(-1)?.maxOrders, 0, 1)),
];

function rowOf(sector: string, minutes: readonly MinuteActivity[]): SectorRow {
  const inSector = ({ start, sectors }: MinuteActivity): SectorRow['minutes'][number] => ({
    start,
    orderCount: 0,
    maxOrders: null,
    ...sectors.find((it) => it.sector === sector),
  });
  return { sector, minutes: minutes.slice(-MINUTES_SHOWN).map(inSector) };
}

export function SectorActivity(): ReactNode {
  const { data, problem } = useRead<Activity>('monitor.activity', {}, ACTIVITY_MS);
  const [chosen, setChosen] = useState<keyof typeof SOURCES>();
  const source = chosen ?? (data?.ownOrders && data.fix.counted === 0 ? 'Own orders' : 'FIX');
  const rows = data?.sectors.map((sector) => rowOf(sector, data[SOURCES[source]].minutes)) ?? [];
  const tools = <Tabs label="Source" options={['Own orders', 'FIX']} value={source} onChange={setChosen} />;
  return (
    <Panel title="Sector activity" tools={tools} problem={problem}>
      <Table
        label="Sectors"
        columns={COLUMNS}
        rows={rows}
        keyOf={({ sector }) => sector}
        empty={data && <Empty title="No sectors are set">Load a sector table to watch order flow.</Empty>}
      />
    </Panel>
  );
}
