import { Decimal, fromIso, instrumentKey, instrumentName, notionalOf, SECOND } from '@tranche/contracts';
import type { ChildEvent, FillEvent, InstrumentRef, Side } from '@tranche/contracts';
import type { OrderView } from '@tranche/orders';
import { groupBy } from '../group-by';
import type { Block, Figures, Points, Series, TimeChart } from '../page/model';
import { samplesEach, type MarketSamples } from './market-samples';
import { instrumentsOf } from './notes';
import { changesOf, chartTime, pointsOf, type Point } from './points';
import type { BacktestRun } from './run';
import { scheduleSeries } from './schedule';
import { sizeText } from './tables';

const MARGIN_SHARE = 0.03;
const FILL_NAMES: Record<Side, string> = { buy: 'Bought', sell: 'Sold' };

type Range = TimeChart['range'];

/** Builds what the report shows for a chosen order. */
export class OrderDetails {
  /** The bids and asks that the charts name, for the page to hold once. */
  readonly shared: Points[] = [];
  private readonly bidsAt = new Map<string, number>();
  private readonly children: Map<string, ChildEvent[]>;
  private readonly fills: Map<string, FillEvent[]>;

  constructor(
    private readonly run: BacktestRun,
    private readonly market: MarketSamples,
  ) {
    this.children = groupBy(run.result.children, ({ child }) => child.parentId);
    this.fills = groupBy(run.result.fills, ({ parentId }) => parentId);
  }

  of(order: OrderView): Block[] {
    const start = fromIso(order.startTime);
    const lastClose = this.children.get(order.id)?.at(-1)?.closedAt ?? 0;
    const end = Math.max(start, lastClose, fromIso(order.endedAt ?? order.endTime));
    const margin = Math.max(SECOND, MARGIN_SHARE * (end - start));
    const range: Range = [chartTime(start - margin), chartTime(end + margin)];
    const prices = instrumentsOf(order).map((instrument) => this.priceChart(order, instrument, range));
    const { type, ...parameters } = order.algo;
    const terms = Object.entries({ ...parameters, peg: order.peg, limitPrice: order.limitPrice })
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => `${name} ${JSON.stringify(value).replace(/["{}]/g, '').replace(/[:,]/g, ' ')}`);
    return [
      {
        type: 'heading',
        text: `${order.id}: ${order.side} ${sizeText(order)} ${instrumentName(order)}`,
        detail: [type, ...terms, `portfolio ${order.portfolio}`].join(' · '),
      },
      costFigures(order),
      { type: 'row', blocks: [...prices, this.progressChart(order, range)] },
    ];
  }

  private priceChart(order: OrderView, instrument: InstrumentRef, range: Range): TimeChart {
    const key = instrumentKey(instrument);
    if (!this.bidsAt.has(key)) {
      const { samples } = this.market.trackOf(instrument);
      this.bidsAt.set(key, this.shared.length);
      for (const side of ['bid', 'ask'] as const) this.shared.push(changesOf(samples.map((it) => [it.time, it[side]])));
    }
    const bids = this.bidsAt.get(key)!;
    // A market child's price is the edge of the band, so far away that it would flatten the chart.
    const children = (this.children.get(order.id) ?? []).filter(
      ({ child }) => child.type === 'limit' && instrumentKey(child) === key,
    );
    const fills = (this.fills.get(order.id) ?? []).filter((fill) => instrumentKey(fill) === key);
    const sent = pointsOf(children.map(({ child }) => [child.sentAt, Number(child.price)]));
    const series: Series[] = [
      { name: 'Bid', draw: 'steps', tone: 'accent', points: bids },
      { name: 'Ask', draw: 'steps', tone: 'orange', points: bids + 1 },
      { name: 'Limit child', draw: 'rings', tone: 'muted', points: sent },
      ...[...groupBy(fills, ({ side }) => side)].map(([side, own]): Series => {
        const points = pointsOf(own.map(({ time, price }) => [time, Number(price)]));
        return { name: FILL_NAMES[side], draw: 'dots', tone: side === 'buy' ? 'good' : 'bad', points };
      }),
    ];
    return { type: 'timeChart', title: instrumentName(instrument), figure: 'price', series, range };
  }

  private progressChart(order: OrderView, range: Range): TimeChart {
    const { setup, result } = this.run;
    const track = this.market.trackOf(order);
    const amountOf = ({ quantity, price }: FillEvent): number =>
      Number(order.quantity ? quantity : notionalOf(track.instrument, new Decimal(quantity), price));
    const size = Number(order.quantity ?? order.notional);
    let done = 0;
    const filled = (this.fills.get(order.id) ?? [])
      .filter((fill) => fill.side === order.side && instrumentKey(fill) === instrumentKey(order))
      .map((fill): Point => [fill.time, (done += amountOf(fill)) / size]);
    const series: Series[] = [
      { name: 'Filled', draw: 'area', tone: 'accent', points: pointsOf([[0, 0], ...filled]) },
      ...scheduleSeries(order, track, setup, samplesEach(result.orders.length)),
    ];
    const title = series.length > 1 ? 'Progress against schedule' : 'Progress';
    return { type: 'timeChart', title, figure: 'percent', series, range };
  }
}

function costFigures({ averagePrice, tca }: OrderView): Figures {
  return {
    type: 'figures',
    items: [
      { title: 'Average price', figure: 'price', value: averagePrice },
      { title: 'Arrival mid', figure: 'price', value: tca.arrivalPrice },
      { title: 'Market VWAP', figure: 'price', value: tca.marketVwap },
      { title: 'Shortfall, bps', figure: 'bps', value: tca.shortfallBps },
      { title: 'Participation', figure: 'percent', value: tca.participation },
      { title: 'Maker share', figure: 'percent', value: tca.makerShare },
      { title: 'Fees', figure: 'amount', value: tca.fees },
    ],
  };
}
