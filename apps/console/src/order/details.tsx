import type { ChildView } from '@tranche/engine';
import type { ArbitrageReport, OrderView } from '@tranche/orders';
import { useState, type ReactNode } from 'react';
import { Cost } from '../blotter/columns';
import {
  averagePrice,
  clock,
  dateAndClock,
  figure,
  inWords,
  isoOf,
  money,
  NONE,
  percent,
  price,
} from '../data/figures';
import { Empty, Facts, Profit, SideText, Tabs, type Fact } from '../ui/parts';
import { byPlace, figureColumn, Table, textColumn, type Column } from '../ui/table';
import { contextLines } from './context-changes';
import { childName, type Fill } from './moments';

const CHILDREN: Column<ChildView>[] = [
  textColumn('Child', 54, ({ id, symbol }) => <span title={`${id} in ${symbol}`}>{childName(id)}</span>),
  textColumn('Sent', 72, ({ sentAt }) => clock(sentAt)),
  textColumn('Side', 40, ({ side }) => <SideText side={side} />),
  figureColumn('Price', 60, (child) => price(child.price, child)),
  figureColumn('Size', 48, ({ quantity }) => figure(quantity)),
  figureColumn('Filled', 48, ({ filledQuantity }) => figure(filledQuantity)),
  textColumn('Status', 82, ({ status, reason }) => (
    <span title={reason} className={status === 'working' ? undefined : 'muted'}>
      {inWords(status)}
    </span>
  )),
];

const FILLS: Column<Fill>[] = [
  textColumn('Child', 54, ({ childId }) => childName(childId)),
  textColumn('Time', 72, ({ time }) => clock(isoOf(time / 1e6))),
  textColumn('Side', 40, ({ child }) => child && <SideText side={child.side} />),
  figureColumn('Price', 60, (fill) => (fill.child ? price(fill.price, fill.child) : figure(fill.price))),
  figureColumn('Size', 48, ({ quantity }) => figure(quantity)),
  figureColumn('Fee', 58, ({ fee }) => figure(fee, 4, 4)),
  textColumn('Liquidity', 70, ({ liquidity }) => <span className="muted">{inWords(liquidity)}</span>),
];

/** An order with two legs names each one's symbol, and gives up a column for that. */
const ARBITRAGE_CHILDREN = CHILDREN.with(
  1,
  textColumn('Symbol', 82, ({ symbol }) => symbol),
);
const ARBITRAGE_FILLS = FILLS.with(
  0,
  textColumn('Symbol', 82, ({ child }) => child?.symbol),
).slice(0, -1);

type Position = ArbitrageReport['positions'][number];
const POSITIONS: Column<Position>[] = [
  textColumn('Opened', 70, ({ buys }) => clock(buys[0]?.time)),
  figureColumn('First buy', 80, ({ buys }) => figure(buys[0]?.price, 2)),
  figureColumn('Last sell', 80, ({ sells }) => figure(sells.at(-1)?.price, 2)),
  figureColumn('Held', 60, ({ heldQuantity }) => figure(heldQuantity)),
  figureColumn('Spot profit', 84, ({ realizedPnl }) => <Profit value={realizedPnl} />),
];

function costsOf(order: OrderView): Fact[] {
  const { tca } = order;
  return [
    ['Arrival price', averagePrice(tca.arrivalPrice, order)],
    ['Market VWAP', averagePrice(tca.marketVwap, order)],
    ['Against arrival, bps', <Cost bps={tca.arrivalSlippageBps} />],
    ['Against VWAP, bps', <Cost bps={tca.vwapSlippageBps} />],
    ['Shortfall, bps', <Cost bps={tca.shortfallBps} />],
    ['Participation', percent(tca.participation)],
    ['Maker share', percent(tca.makerShare)],
    ['Fees', money(tca.fees)],
  ];
}

function termsOf(order: OrderView): Fact[] {
  const { algo, orderType, peg, pegOffsetTicks, postOnly, finishSeconds, batchId, operator, details } = order;
  const { type, ...parameters } = algo;
  const given = { ...parameters, orderType, peg, pegOffsetTicks, postOnly, finishSeconds, batchId, operator, details };
  return [
    ['Start', dateAndClock(order.startTime)],
    ['End', dateAndClock(order.endTime)],
    ...contextLines({}, given).map(({ path, after }): Fact => [inWords(path.replaceAll('.', ' ')), after ?? NONE]),
  ];
}

export function Details({
  order,
  sent,
  fills,
}: {
  order: OrderView;
  sent: readonly ChildView[];
  fills: readonly Fill[];
}): ReactNode {
  const isArbitrage = order.algo.type === 'arbitrage';
  const tabs = [...(isArbitrage ? ['Positions'] : []), 'Children', 'Fills', 'TCA', 'Terms'];
  const [tab, setTab] = useState(tabs[0]!);
  const none = <Empty title={`No ${tab.toLowerCase()}`} />;
  return (
    <section className="panel" aria-label="Details">
      <header>
        <Tabs label="Details" options={tabs} value={tab} onChange={setTab} />
      </header>
      {tab === 'Positions' && (
        <Table
          label={tab}
          columns={POSITIONS}
          rows={order.positions?.toReversed() ?? []}
          keyOf={byPlace}
          empty={none}
        />
      )}
      {tab === 'Children' && (
        <Table
          label={tab}
          columns={isArbitrage ? ARBITRAGE_CHILDREN : CHILDREN}
          rows={sent.toReversed()}
          keyOf={({ id }) => id}
          empty={none}
        />
      )}
      {tab === 'Fills' && (
        <Table
          label={tab}
          columns={isArbitrage ? ARBITRAGE_FILLS : FILLS}
          rows={fills.toReversed()}
          keyOf={byPlace}
          empty={none}
        />
      )}
      {(tab === 'TCA' || tab === 'Terms') && <Facts facts={tab === 'TCA' ? costsOf(order) : termsOf(order)} />}
    </section>
  );
}
