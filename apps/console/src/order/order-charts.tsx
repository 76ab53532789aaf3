import type { InstrumentRef } from '@tranche/contracts';
import type { Plan } from '@tranche/node/console-protocol';
import type { OrderView } from '@tranche/orders';
import { useMemo, useState, type ReactNode } from 'react';
import { call } from '../data/api';
import { fixed, keyOf, percent, refOf, secondsOf, tickDecimals } from '../data/figures';
import { useSignal } from '../data/signal';
import { marketTime } from '../data/stream';
import { useReader } from '../data/use-read';
import { Chart, Legend, type Marker, type Series } from '../ui/chart';
import { Panel, Tabs } from '../ui/parts';
import { TimeGrid, type Timed } from '../ui/time-grid';
import type { Fill, Moment } from './moments';
import { useMarket } from './use-market';

const BPS = 10_000;

interface ChartProps {
  readonly order: OrderView;
  /** Up to the step that is shown. */
  readonly moments: readonly Moment[];
  readonly fills: readonly Fill[];
  readonly isFollowing: boolean;
}

/** How far the order has come on the chart: to now, to its end, or to the step that is shown. */
function useUntil({ order, moments, isFollowing }: ChartProps): number {
  const now = useSignal(marketTime);
  const last = secondsOf(moments.at(-1)?.step.time ?? order.startTime);
  return isFollowing && !order.settled ? Math.max(now, last) : last;
}

export function scheduleSeries(grid: TimeGrid, { steps, startAt }: Plan): Series {
  const points = grid.held([[startAt / 1e6 - 1, 0], ...steps.map(([time, share]): Timed => [time / 1e6, share])]);
  return {
    name: 'Schedule',
    draw: 'dashes',
    tone: 'warn',
    points,
    format: (share) => (share < 0 || share > 1.001 ? '' : percent(share, 0)),
  };
}

export function ProgressChart(props: ChartProps): ReactNode {
  const { order, moments } = props;
  const until = useUntil(props);
  // A new end time is a new schedule.
  const plan = useReader(`${order.id} ${order.endTime}`, () => call<Plan>('console.plan', { id: order.id })).data;
  const series = useMemo(() => {
    const start = secondsOf(order.startTime);
    const hasPlan = plan !== undefined && plan.steps.length > 0;
    const grid = new TimeGrid(start, Math.max(until, hasPlan ? secondsOf(order.endTime) : start));
    const shares = moments.map(({ step, after }): Timed => {
      const totals = after?.context.filled.open;
      const filled = order.quantity ? totals?.filledQuantity : totals?.filledNotional;
      return [secondsOf(step.time), Number(filled ?? 0) / Number(order.quantity ?? order.notional)];
    });
    const schedule = scheduleSeries(grid, plan ?? { startAt: 0, endAt: 0, steps: [] });
    const filled: Series = {
      ...schedule,
      name: 'Filled',
      draw: 'steps',
      tone: 'accent',
      points: grid.held(shares, until),
    };
    return hasPlan ? [schedule, filled] : [filled];
  }, [moments, plan, until, order.endedAt, order.quantity, order.notional]);
  return (
    <Panel title="Progress" tools={<Legend series={series} />}>
      <Chart label="Filled share against the schedule" series={series} />
    </Panel>
  );
}

function fillSeries(grid: TimeGrid, fills: readonly Fill[], order: OrderView): Omit<Series, 'format'> {
  const markers = new Map<string, Marker>();
  for (const fill of fills) {
    const marker = {
      time: grid.snap(fill.time / 1e6),
      price: Number(fill.price),
      tone: fill.child?.side ?? order.side,
    };
    markers.set(Object.values(marker).join(), { ...marker, shape: 'circle' });
  }
  const inOrder = [...markers.values()].sort((a, b) => a.time - b.time);
  const points = grid.sampled(inOrder.map(({ time, price }) => [time, price]));
  return { name: 'Fills', draw: 'marks', tone: order.side, points, markers: inOrder };
}

/** The spot's last price stands for it at each of the future's. */
function basisOf(spot: readonly Timed[], future: readonly Timed[]): Timed[] {
  let next = 0;
  return future.flatMap(([time, price]) => {
    while (next < spot.length && spot[next]![0] <= time) next++;
    return next > 0 ? [[time, BPS * (price / spot[next - 1]![1] - 1)] as const] : [];
  });
}

export function PriceChart(props: ChartProps): ReactNode {
  const { order, fills } = props;
  const until = useUntil(props);
  const future = order.algo.type === 'arbitrage' ? (order.algo['future'] as InstrumentRef) : undefined;
  const [shows, setShows] = useState<'Spot' | 'Future' | 'Basis'>(future ? 'Basis' : 'Spot');
  const [spotPrices, futurePrices] = [useMarket(order, refOf(order)), useMarket(order, future)];
  const series = useMemo((): Series[] => {
    const start = secondsOf(order.startTime);
    const grid = new TimeGrid(Math.min(start, until), until);
    const level = (name: string, tone: string, value: number): Omit<Series, 'format'>[] =>
      Number.isNaN(value) ? [] : [{ name, tone, draw: 'dashes', points: grid.held([[0, value]]) }];
    if (shows === 'Basis') {
      return [
        {
          name: 'Basis',
          draw: 'line',
          tone: 'accent',
          points: grid.sampled(basisOf(spotPrices, futurePrices)),
        } as const,
        ...level('Entry', 'buy', BPS * Number(order.algo['entryBasis'])),
        ...level('Exit', 'sell', BPS * Number(order.algo['exitBasis'])),
      ].map((each) => ({ ...each, format: (bps) => `${fixed(bps, 1)} bps` }));
    }
    const instrument = shows === 'Spot' ? order : future!;
    const own = fills.filter(({ child }) => keyOf(child ?? order) === keyOf(instrument));
    return [
      {
        name: 'Market',
        draw: 'line',
        tone: 'muted',
        points: grid.sampled(shows === 'Spot' ? spotPrices : futurePrices),
      } as const,
      ...(future
        ? []
        : [
            ...level('Arrival', 'accent', Number(order.tca.arrivalPrice ?? NaN)),
            ...level('Limit', 'warn', Number(order.limitPrice)),
          ]),
      fillSeries(grid, own, order),
    ].map((each) => ({ ...each, format: (price) => fixed(price, tickDecimals(instrument) + 1) }));
  }, [fills, spotPrices, futurePrices, shows, until, order.limitPrice]);
  const tabs = future && <Tabs label="Price" options={['Basis', 'Spot', 'Future']} value={shows} onChange={setShows} />;
  return (
    <Panel
      title="Price"
      tools={
        <>
          <Legend series={series} />
          {tabs}
        </>
      }
    >
      <Chart label={`${shows} price and fills`} series={series} />
    </Panel>
  );
}
