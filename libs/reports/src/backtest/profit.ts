import { instrumentKey } from '@tranche/contracts';
import type { FillEvent, Instrument, Micros, OpeningPosition } from '@tranche/contracts';
import { groupBy } from '../group-by';
import type { Series, TimeChart } from '../page/model';
import type { MarketSamples, Sample, Track } from './market-samples';
import { pointsOf } from './points';
import type { BacktestRun } from './run';

const MOST_LINES = 6;

type Entry = OpeningPosition | FillEvent;

/** A line for each portfolio, or their total where there are many. It is for the eye, so it is worked out in doubles. */
export function profitChart({ setup, result }: BacktestRun, market: MarketSamples): TimeChart {
  const entries: Entry[] = [...setup.positions, ...result.fills];
  const portfolios = groupBy(entries, ({ portfolio }) => portfolio);
  const lines = portfolios.size > MOST_LINES ? new Map([['All portfolios', entries]]) : portfolios;
  const series = [...lines].map(([name, own]): Series => {
    const curves = [...groupBy(own, instrumentKey).values()].map((it) =>
      curve(it, market.trackOf(it[0]!), market.grid),
    );
    const points = market.grid.map((time, at) => [time, curves.reduce((sum, it) => sum + it[at]!, 0)] as const);
    return { name, draw: 'line', points: pointsOf(points) };
  });
  return { type: 'timeChart', title: 'Profit after fees, at the mid', figure: 'amount', series };
}

/** What a holding adds to profit in its settlement currency, but for a constant. */
function worth({ contractSize, inverse }: Instrument, quantity: number, price: number): number {
  return quantity * Number(contractSize) * (inverse ? -1 / price : price);
}

function midOf(sample: Sample | undefined): number | undefined {
  return sample?.bid && sample.ask ? (sample.bid + sample.ask) / 2 : (sample?.bid ?? sample?.ask ?? undefined);
}

/** One instrument's profit at each time, in the quote currency. Opening positions come before the fills. */
function curve(entries: readonly Entry[], track: Track, times: readonly Micros[]): number[] {
  const { instrument } = track;
  const firstMid = midOf(track.samples.find(midOf));
  let [next, held, paid] = [0, 0, 0];
  let mark: number | undefined;
  return times.map((time) => {
    for (let entry = entries[next]; entry && !('time' in entry && entry.time > time); entry = entries[++next]) {
      const quantity = Number(entry.quantity) * ('side' in entry && entry.side === 'sell' ? -1 : 1);
      const [price, fee] = 'price' in entry ? [entry.price, entry.fee] : [entry.averagePrice ?? firstMid, 0];
      held += quantity;
      paid += worth(instrument, quantity, Number(price)) + Number(fee);
    }
    mark = midOf(track.at(time)) ?? mark;
    return mark === undefined ? 0 : (worth(instrument, held, mark) - paid) * (instrument.inverse ? mark : 1);
  });
}
