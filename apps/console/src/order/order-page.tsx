import type { HistoryStep } from '@tranche/engine';
import type { OrderView } from '@tranche/orders';
import { useMemo, useState, type ReactNode } from 'react';
import { Cost, noteOf, Size } from '../blotter/columns';
import { OrderCommands } from '../blotter/order-commands';
import { useCanTrade, useSession } from '../data/api';
import { averagePrice, clock, figure, percent, preciseClock, price } from '../data/figures';
import { go } from '../shell/route';
import { useKeys } from '../ui/keys';
import { Empty, Facts, Meter, Panel, Profit, SideText, StateBadge, type Fact } from '../ui/parts';
import { Context } from './context';
import { Details } from './details';
import { tradingOf } from './moments';
import { PriceChart, ProgressChart } from './order-charts';
import { StateChart } from './state-chart';
import { Timeline } from './timeline';
import { useOrder, type Inspected } from './use-order';

function headlineOf(order: OrderView): Fact[] {
  const own: Fact[] =
    order.netPnl === undefined
      ? [
          ['vs arrival, bps', <Cost bps={order.tca.arrivalSlippageBps} />],
          ['vs VWAP, bps', <Cost bps={order.tca.vwapSlippageBps} />],
          ['Participation', percent(order.tca.participation)],
          ['Limit', price(order.limitPrice, order)],
        ]
      : [
          ['Spot held', figure(order.heldQuantity)],
          ['Hedge', figure(order.hedgeQuantity)],
          ['Realised profit', <Profit value={order.realizedPnl} />],
          [
            'After fees',
            <span title={order.pnlNote}>
              <Profit value={order.netPnl} />
            </span>,
          ],
        ];
  return [
    ['Progress', <Meter share={Number(order.tca.fillRate)} tone={order.state} />],
    ['Filled', figure(order.filledQuantity)],
    ['Working', figure(order.workingQuantity)],
    ['Average price', averagePrice(order.averagePrice, order)],
    ...own,
    ['Window', `${clock(order.startTime)} – ${clock(order.endTime)}`],
  ];
}

function Heading({ order }: { order: OrderView }): ReactNode {
  const note = order.reason ?? (order.waitingFor && `Waiting for ${order.waitingFor}`);
  return (
    <section className="panel heading" aria-label="Order">
      <header>
        <a href="#/orders" aria-keyshortcuts="Escape">
          Orders
        </a>
        <span className="faint">/</span>
        <h1>{order.id}</h1>
        <StateBadge state={order.state} />
        <span className="terms">
          <SideText side={order.side} /> <Size {...order} /> {order.symbol}
          <span className="muted">
            {' '}
            on {order.venue} · {order.algo.type} · {order.portfolio}
          </span>
        </span>
        <span className="note" title={note}>
          {noteOf({ ...order, note })}
        </span>
        <div className="tools">{useCanTrade() && <OrderCommands orders={[{ ...order, algo: order.algo.type }]} />}</div>
      </header>
      <Facts as="stats" facts={headlineOf(order)} />
    </section>
  );
}

function Inspector({ inspected, loadEarlier }: { inspected: Inspected; loadEarlier: () => void }): ReactNode {
  const { order } = inspected;
  // The step itself, since loading earlier ones moves its number.
  const [chosen, setPinned] = useState<HistoryStep>();
  const pinned = chosen && inspected.steps.includes(chosen) ? chosen : undefined;
  const moments = useMemo(
    () => inspected.moments.slice(0, pinned ? inspected.steps.indexOf(pinned) + 1 : Infinity),
    [inspected.moments, pinned],
  );
  const { children, fills } = useMemo(() => tradingOf(moments), [moments]);
  const shown = moments.at(-1);
  const state = shown ? shown.after?.value : order.state;
  const description = useSession().chart.states.find(({ name }) => name === state)?.description;
  const charted = { order, moments, fills, isFollowing: !pinned };
  const when = pinned && (
    <span className="badge warn">
      As at {preciseClock(pinned.time)}, step {shown?.number} of {inspected.moments.length}
    </span>
  );
  return (
    <div className="inspector">
      <Heading order={order} />
      <Panel title="State chart" tools={when ?? <span className="muted">{description}</span>}>
        <StateChart state={state} moments={moments} />
      </Panel>
      <Timeline
        history={inspected}
        shown={shown}
        isFollowing={!pinned}
        show={(moment) => setPinned(moment?.step)}
        loadEarlier={loadEarlier}
      />
      <Context moment={shown} />
      <PriceChart {...charted} />
      <ProgressChart {...charted} />
      <Details order={order} sent={children} fills={fills} />
    </div>
  );
}

export function OrderPage({ id }: { id: string }): ReactNode {
  const { data, problem, loadEarlier } = useOrder(id);
  useKeys({ Escape: () => go('orders') });
  if (data) return <Inspector inspected={data} loadEarlier={loadEarlier} />;
  return <div className="panel">{problem && <Empty title="This order cannot be shown">{problem.message}</Empty>}</div>;
}
