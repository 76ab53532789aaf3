import type { Reply } from '@tranche/contracts';
import type { Alert, AlertPage } from '@tranche/engine';
import { useState, type ReactNode } from 'react';
import { call, useCanTrade } from '../data/api';
import { dateAndClock, inWords } from '../data/figures';
import { command, useRead, useReader } from '../data/use-read';
import { useKeys } from '../ui/keys';
import { notify } from '../ui/notices';
import { Button, Empty, Panel, Tabs } from '../ui/parts';
import { Table, textColumn, type Column } from '../ui/table';
import { PriceLimitsPanel } from './price-limits';
import { SectorActivity } from './sector-activity';

const ALERTS_MS = 1_000;
const COUNT_MS = 3_000;
const PAGE = 200;
const MOST_COUNTED = 9;

const COLUMNS: Column<Alert>[] = [
  textColumn('Time', 152, ({ time }) => <span className="muted">{dateAndClock(time)}</span>, { grow: 0 }),
  textColumn(
    'Kind',
    104,
    ({ code, acknowledged }) => <span className={`badge ${acknowledged ? 'Init' : 'warn'}`}>{inWords(code)}</span>,
    { grow: 0 },
  ),
  textColumn('Message', 280, ({ message }) => message, { grow: 8 }),
  textColumn('Order', 80, ({ orderId }) => orderId && <a href={`#/orders/${orderId}`}>{orderId}</a>),
  textColumn('Acknowledged by', 120, ({ acknowledged }) => (
    <span className="muted" title={acknowledged?.at}>
      {acknowledged?.operator}
    </span>
  )),
];

async function readAlerts(unacknowledged: boolean, pages: number): Promise<Reply<AlertPage>> {
  let read: AlertPage | undefined;
  for (let count = 0; count < pages && (!read || read.earlier); count++) {
    const page = await call<AlertPage>('alerts.list', { unacknowledged, earlier: read?.earlier, limit: PAGE });
    if (!page.ok) return page;
    read = { ...page, alerts: [...(read?.alerts ?? []), ...page.alerts] };
  }
  return { ok: true, ...read! };
}

async function acknowledge(alerts: readonly Alert[]): Promise<void> {
  for (const { id } of alerts) {
    const reply = await command('alerts.ack', { id });
    if (!reply.ok) return notify(`Not acknowledged: ${reply.error.message}`, 'failed');
  }
}

/** For the top bar, so that an alert is seen from every page. */
export function OpenAlerts(): ReactNode {
  const count = useRead<AlertPage>('alerts.list', { unacknowledged: true, limit: MOST_COUNTED + 1 }, COUNT_MS).data
    ?.alerts.length;
  return count ? (
    <span className="badge warn" title="Not yet acknowledged">
      {count > MOST_COUNTED ? `${MOST_COUNTED}+` : count}
    </span>
  ) : null;
}

function AlertList(): ReactNode {
  const [shows, setShows] = useState<'All' | 'Open'>('All');
  const [pages, setPages] = useState(1);
  const [cursor, setCursor] = useState<string>();
  const { data, problem } = useReader(`alerts ${shows} ${pages}`, () => readAlerts(shows === 'Open', pages), {
    everyMs: ALERTS_MS,
  });
  const alerts = data?.alerts ?? [];
  const open = alerts.filter(({ acknowledged }) => !acknowledged);
  const chosen = open.filter(({ id }) => id === cursor);
  const message = alerts.find(({ id }) => id === cursor)?.message;
  const canTrade = useCanTrade();
  useKeys({ a: canTrade && (() => void acknowledge(chosen)) });
  const tools = (
    <>
      <Tabs label="Alerts" options={['All', 'Open']} value={shows} onChange={setShows} />
      {canTrade && (
        <Button shortcut="A" disabled={chosen.length === 0} onClick={() => void acknowledge(chosen)}>
          Acknowledge
        </Button>
      )}
      {canTrade && (
        <Button disabled={open.length === 0} onClick={() => void acknowledge(open)}>
          Acknowledge all
        </Button>
      )}
    </>
  );
  return (
    <Panel title="Alerts" tools={tools} problem={problem}>
      <Table
        isMain
        label="Alerts"
        columns={COLUMNS}
        rows={alerts}
        keyOf={({ id }) => id}
        cursor={cursor}
        onCursor={({ id }) => setCursor(id)}
        empty={data && <Empty title="No alerts">Those of orders, risk, price limits and sectors show here.</Empty>}
      />
      {message && <footer className="wraps">{message}</footer>}
      {data?.earlier !== undefined && (
        <footer>
          <button className="plain" onClick={() => setPages(pages + 1)}>
            Load earlier alerts
          </button>
        </footer>
      )}
    </Panel>
  );
}

export function AlertsPage(): ReactNode {
  return (
    <div className="alerts">
      <AlertList />
      <SectorActivity />
      <PriceLimitsPanel />
    </div>
  );
}
