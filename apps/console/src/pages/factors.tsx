import type { FactorEvent, InstrumentRef, SignalEvent } from '@tranche/contracts';
import type { FactorListing } from '@tranche/engine';
import { useMemo, useState, type ReactNode } from 'react';
import { callPages } from '../data/api';
import { clock, figure, fixed, keyOf, secondsOf, tickDecimals } from '../data/figures';
import { useRead, useReader, type Read } from '../data/use-read';
import { Chart, Legend, type Marker, type Series } from '../ui/chart';
import { Empty, Panel, SideText } from '../ui/parts';
import { figureColumn, Table, textColumn, type Column } from '../ui/table';
import { InstrumentList, useChosen } from './instrument-list';

const SERIES_MS = 3_000;
const LISTING_MS = 10_000;
const LAST_MINUTES = 480;

type Value = readonly [name: string, value: number | null | undefined];

/** Whole numbers for amounts, and five digits for ratios. */
const factorText = (value: Value[1]): string =>
  Math.abs(value ?? 0) >= 1e4 ? fixed(value, 0) : figure(value?.toPrecision(5));

const VALUES: Column<Value>[] = [
  textColumn('Factor', 150, ([name]) => name),
  figureColumn('Last minute', 100, ([, value]) => factorText(value)),
];

const SIGNALS: Column<SignalEvent>[] = [
  textColumn('Minute', 80, ({ time }) => clock(time)),
  textColumn('Strategy', 110, ({ strategy }) => strategy),
  textColumn('Side', 50, ({ side }) => <SideText side={side} />),
  figureColumn('Score', 80, ({ score }) => fixed(score, 4)),
  figureColumn('Size', 70, ({ quantity }) => figure(quantity)),
  textColumn('Order', 220, ({ orderId }) =>
    orderId ? (
      <a href={`#/orders/${orderId}`}>{orderId}</a>
    ) : (
      <span className="muted">Held back by the position cap</span>
    ),
  ),
];

function useSeries<Item>(
  operation: string,
  key: string,
  instrument: InstrumentRef | undefined,
): Read<{ items: Item[] }> {
  const read = (): ReturnType<typeof callPages<Item>> =>
    callPages(operation, key, { ...instrument, lastMinutes: LAST_MINUTES });
  return useReader(instrument ? operation + keyOf(instrument) : null, read, { everyMs: SERIES_MS });
}

function seriesOf(bars: readonly FactorEvent[], signals: readonly SignalEvent[], factor: string): Series[] {
  const candles = bars.map(({ time, values: { open, minuteHigh: high, minuteLow: low, close } }) => ({
    time: secondsOf(time),
    ...(open && high && low && close ? { open, high, low, close } : {}),
  }));
  const markers = signals.flatMap(({ time, side }): Marker[] => {
    const price = candles.find((it) => it.time === secondsOf(time))?.[side === 'buy' ? 'low' : 'high'];
    return price
      ? [{ time: secondsOf(time), price, tone: 'accent', shape: side === 'buy' ? 'arrowUp' : 'arrowDown' }]
      : [];
  });
  const points = bars.map(({ time, values }) => ({ time: secondsOf(time), value: values[factor] ?? undefined }));
  return [
    {
      name: 'Price',
      draw: 'candles',
      tone: 'buy',
      points: candles,
      markers,
      format: (price) => fixed(price, bars[0] ? tickDecimals(bars[0]) : 0),
    },
    { name: factor, draw: 'line', tone: 'accent', pane: 1, points, format: factorText },
  ];
}

export function FactorsPage(): ReactNode {
  const listing = useRead<FactorListing>('factors.list', {}, LISTING_MS).data;
  const chosen = useChosen(listing?.instruments ?? []);
  const [factor, setFactor] = useState('volume');
  const { data, problem } = useSeries<FactorEvent>('factors.query', 'rows', chosen);
  const [bars, signals] = [
    data?.items ?? [],
    useSeries<SignalEvent>('factors.signals', 'signals', chosen).data?.items ?? [],
  ];
  const series = useMemo(() => seriesOf(bars, signals, factor), [data, signals.length, factor]);
  if (!listing || !chosen) {
    return (
      <div className="panel">
        {listing && <Empty title="No factors are computed">Add a factors section or a strategy to the scenario.</Empty>}
      </div>
    );
  }
  const values = listing.columns.map((name): Value => [name, bars.at(-1)?.values[name]]);
  const title = `${chosen.symbol} on ${chosen.venue}, by minute`;
  return (
    <div className="factors">
      <InstrumentList instruments={listing.instruments} />
      <Panel title={title} problem={problem} tools={<Legend series={series.slice(1)} />}>
        {bars.length > 0 ? (
          <Chart label={title} series={series} isFixed={false} />
        ) : (
          data && <Empty title="No bar yet">The first comes when its minute has ended.</Empty>
        )}
      </Panel>
      <Panel
        title="Factors"
        className="values"
        tools={bars.at(-1)?.flaw && <span className="badge warn">{bars.at(-1)!.flaw}</span>}
      >
        <Table
          label="Factors"
          columns={VALUES}
          rows={values}
          keyOf={([name]) => name}
          cursor={factor}
          onCursor={([name]) => setFactor(name)}
          empty={null}
        />
      </Panel>
      <Panel title="Signals">
        <Table
          label="Signals"
          columns={SIGNALS}
          rows={signals.toReversed()}
          keyOf={(it) => `${it.time} ${it.strategy}`}
          empty={<Empty title={listing.strategies.length > 0 ? 'No signal yet' : 'The scenario has no strategy'} />}
        />
      </Panel>
    </div>
  );
}
