import type { OrderRow } from '@tranche/node/console-protocol';
import type { ReactNode } from 'react';
import { averagePrice, clock, figure, fixed, price, type Figure } from '../data/figures';
import { useSignal } from '../data/signal';
import { Meter, SideText, StateBadge } from '../ui/parts';
import { figureColumn, textColumn, type Column } from '../ui/table';
import { selection, toggle } from './view';

const COST = 'In basis points; positive is against us';
/** Less than this is noise, and stays uncoloured. */
const NOTABLE_BPS = 1;

export function Cost({ bps }: { bps: Figure }): ReactNode {
  const tone = Math.abs(Number(bps)) < NOTABLE_BPS ? undefined : Number(bps) > 0 ? 'bad' : 'good';
  return <span className={tone}>{fixed(bps, 1)}</span>;
}

export function Size({ quantity, notional }: Pick<OrderRow, 'quantity' | 'notional'>): ReactNode {
  return (
    <span title={notional && 'Notional, in the quote currency'}>
      {notional && <span className="faint unit">ntl </span>}
      {figure(quantity ?? notional)}
    </span>
  );
}

function Tick({ id }: { id: string }): ReactNode {
  return (
    <label
      className="tick"
      onClick={(event) => event.stopPropagation()}
      onMouseDown={(event) => event.preventDefault()}
    >
      <input
        type="checkbox"
        tabIndex={-1}
        aria-label={`Select ${id}`}
        checked={useSignal(selection).has(id)}
        onChange={() => toggle(id)}
      />
    </label>
  );
}

type Field = keyof Omit<OrderRow, 'lastCommand' | 'settled'>;
const byText = (field: Field): Partial<Column<OrderRow>> => ({ sortBy: (row) => row[field] ?? '' });
const byFigure = (field: Field): Partial<Column<OrderRow>> => ({ sortBy: (row) => Number(row[field] ?? -Infinity) });

export const TICK_COLUMN = textColumn<OrderRow>('', 30, ({ id }) => <Tick id={id} />, { grow: 0 });

export const COLUMNS: readonly Column<OrderRow>[] = [
  textColumn('Order', 124, ({ id }) => <b title={id}>{id}</b>, { ...byText('id'), grow: 1.5 }),
  textColumn('State', 88, ({ state }) => <StateBadge state={state} />, byText('state')),
  textColumn('Side', 44, ({ side }) => <SideText side={side} />, byText('side')),
  textColumn(
    'Instrument',
    112,
    ({ symbol, venue }) => (
      <span className="name" title={`${symbol} on ${venue}`}>
        {symbol} <span className="faint">{venue}</span>
      </span>
    ),
    byText('symbol'),
  ),
  textColumn('Algo', 72, ({ algo }) => algo, byText('algo')),
  figureColumn('Size', 98, (row) => <Size {...row} />, {
    sortBy: (row) => Number(row.quantity ?? row.notional),
    textOf: ({ quantity, notional }) => (notional ? `nt ${figure(notional)}` : figure(quantity)),
  }),
  figureColumn('Filled', 66, (row) => figure(row.filledQuantity), byFigure('filledQuantity')),
  textColumn('Progress', 100, (row) => <Meter share={Number(row.fillRate)} tone={row.state} />, byFigure('fillRate')),
  figureColumn('Limit', 62, (row) => price(row.limitPrice, row), byFigure('limitPrice')),
  figureColumn('Avg price', 78, (row) => averagePrice(row.averagePrice, row), byFigure('averagePrice')),
  figureColumn('vs arrival', 72, (row) => <Cost bps={row.arrivalSlippageBps} />, {
    ...byFigure('arrivalSlippageBps'),
    hint: COST,
  }),
  figureColumn('vs VWAP', 70, (row) => <Cost bps={row.vwapSlippageBps} />, {
    ...byFigure('vwapSlippageBps'),
    hint: COST,
  }),
  figureColumn(
    'Ends',
    74,
    ({ endTime }) => (
      <span className="muted" title={endTime}>
        {clock(endTime)}
      </span>
    ),
    byText('endTime'),
  ),
  textColumn('Portfolio', 84, ({ portfolio }) => portfolio, byText('portfolio')),
  textColumn(
    'Note',
    76,
    (row) => (
      <span className="muted" title={noteOf(row)}>
        {noteOf(row)}
      </span>
    ),
    { grow: 4 },
  ),
];

const DONE = { pause: 'Paused', terminate: 'Terminated', kill: 'Killed' } as Record<string, string>;

/** What the order waits for, or why or by whom it was stopped. */
export function noteOf({ note, state, lastCommand }: Pick<OrderRow, 'note' | 'state' | 'lastCommand'>): string {
  const done = (state === 'Pause' || state === 'Terminate') && DONE[lastCommand.type];
  return note ?? (done && lastCommand.operator ? `${done} by ${lastCommand.operator}` : '');
}
