import type { OrderRow } from '@tranche/node/console-protocol';
import { useMemo, type ReactNode } from 'react';
import { useCanTrade } from '../data/api';
import { counted, figure } from '../data/figures';
import { useSignal } from '../data/signal';
import { isPartial, link, orders, rowOf } from '../data/stream';
import { go } from '../shell/route';
import { useKeys } from '../ui/keys';
import { Empty, Select, Tabs } from '../ui/parts';
import { Search } from '../ui/search';
import { Table } from '../ui/table';
import { COLUMNS, noteOf, TICK_COLUMN } from './columns';
import { OrderCommands } from './order-commands';
import { change, GROUPS, matching, selection, sorted, toggle, view, type View } from './view';

const TRADER_COLUMNS = [TICK_COLUMN, ...COLUMNS];
const GROUP_NAMES = Object.keys(GROUPS) as View['group'][];

function Filters({ all, found }: Record<'all' | 'found', readonly OrderRow[]>): ReactNode {
  const current = useSignal(view);
  // No order ever changes these, so only a new order can add a choice.
  const choices = useMemo(
    () =>
      (['portfolio', 'algo', 'side'] as const).map((name) => ({
        name,
        options: [...new Set(all.map((row) => row[name]))].sort(),
      })),
    [all.length],
  );
  const count = (group: View['group']): string => figure(found.filter(GROUPS[group]).length);
  return (
    <>
      <Search label="Search orders" value={current.search} onChange={(search) => change({ search })} />
      <Tabs
        label="States"
        options={GROUP_NAMES}
        value={current.group}
        onChange={(group) => change({ group })}
        count={count}
      />
      {choices.map(({ name, options }) => (
        <Select
          key={name}
          label={`Filter by ${name}`}
          all={`All ${name}s`}
          options={options}
          value={current[name]}
          onChange={(value) => change({ [name]: value })}
        />
      ))}
    </>
  );
}

function NoOrders({ hasAny }: { hasAny: boolean }): ReactNode {
  const { search } = useSignal(view);
  const [canTrade, isLoading, leavesOut] = [useCanTrade(), useSignal(link) === 'loading', useSignal(isPartial)];
  if (isLoading) return <Empty title="Loading orders…" />;
  if (!hasAny)
    return (
      <Empty title="No orders yet">
        {canTrade && (
          <>
            Press <kbd>N</kbd> to write a ticket.
          </>
        )}
      </Empty>
    );
  return (
    <Empty title="No order matches">
      {leavesOut && /^[\w-]+$/.test(search) ? (
        <a href={`#/orders/${search}`}>Look for the finished order {search}</a>
      ) : (
        'Change the search or the filters.'
      )}
    </Empty>
  );
}

/** The note of the order under the cursor, which its column may cut short. */
function Hint({ cursor = '' }: { cursor?: string }): ReactNode {
  const row = rowOf(cursor);
  const note = row && noteOf(row);
  return (
    <span className="tools note">
      {note ? `${cursor}: ${note}` : 'Slippage is in basis points, and positive is against us'}
    </span>
  );
}

export function Blotter(): ReactNode {
  const [all, current, selected, canTrade] = [useSignal(orders), useSignal(view), useSignal(selection), useCanTrade()];
  const { group, sort, cursor } = current;
  const found = matching(all, current);
  const rows = sorted(found.filter(GROUPS[group]), COLUMNS, sort);
  // A command never reaches an order that the filters hide.
  const ticked = selected.size > 0 ? rows.filter(({ id }) => selected.has(id)) : [];
  const targets = selected.size > 0 ? ticked : rows.filter(({ id }) => id === cursor);
  const selectAll = (): void => selection.set(new Set(ticked.length === rows.length ? [] : rows.map(({ id }) => id)));
  useKeys({
    ' ': canTrade && cursor !== undefined && (() => toggle(cursor)),
    '*': canTrade && selectAll,
    Escape: () => selection.set(new Set()),
  });
  return (
    <section className="panel blotter" aria-label="Orders">
      <header>
        <Filters all={all} found={found} />
        <div className="tools">{canTrade && <OrderCommands orders={targets} />}</div>
      </header>
      <Table
        isMain
        label="Parent orders"
        columns={canTrade ? TRADER_COLUMNS : COLUMNS}
        rows={rows}
        keyOf={({ id }) => id}
        empty={<NoOrders hasAny={all.length > 0} />}
        cursor={cursor}
        onCursor={({ id }) => change({ cursor: id })}
        onOpen={({ id }) => go('orders', id)}
        selected={selected}
        sort={sort}
        onSort={(by) => change({ sort: by })}
      />
      <footer>
        <span>
          {rows.length === all.length
            ? counted(all.length, 'order')
            : `${figure(rows.length)} of ${counted(all.length, 'order')}`}
        </span>
        {selected.size > 0 && <b>{figure(ticked.length)} selected</b>}
        {canTrade && rows.length > 0 && (
          <button className="plain" onClick={selectAll}>
            {ticked.length === rows.length ? 'Select none' : 'Select all'}
          </button>
        )}
        {useSignal(isPartial) && <span>Some finished orders are left out; search for one by its id.</span>}
        <Hint cursor={cursor} />
      </footer>
    </section>
  );
}
