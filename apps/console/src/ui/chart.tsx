import { CandlestickSeries, createChart, createSeriesMarkers, LineSeries } from 'lightweight-charts';
import { LineStyle, LineType, type IChartApi, type SeriesMarker, type UTCTimestamp } from 'lightweight-charts';
import { useEffect, useRef, type ReactNode } from 'react';
import { clock, isoOf } from '../data/figures';
import { useSignal } from '../data/signal';
import { colourOf, theme } from './theme';

/** In seconds. A point with only a time keeps its place on the axis, which counts points and not time. */
export type Point = { readonly time: number } & Partial<Record<'value' | 'open' | 'high' | 'low' | 'close', number>>;

export interface Marker {
  readonly time: number;
  readonly price: number;
  readonly tone: string;
  readonly shape: SeriesMarker<UTCTimestamp>['shape'];
}

export interface Series {
  readonly name: string;
  readonly draw: 'line' | 'steps' | 'dashes' | 'marks' | 'candles';
  readonly tone: string;
  readonly points: readonly Point[];
  readonly markers?: readonly Marker[];
  /** Series in one pane share a scale, and the format of the first. */
  readonly pane?: number;
  readonly format: (value: number) => string;
}

type Draw = (series: Series) => void;
/** Room beside the points, as a share of them, so that the first label and marker are whole. */
const MARGIN = 0.05;
/** The first candles of a day are not blown up to fill the chart. */
const FEWEST_CANDLES = 20;

function add(chart: IChartApi, { draw, tone, format, pane = 0 }: Series): Draw {
  const [color, up, down] = [tone, 'buy', 'sell'].map(colourOf);
  const priceFormat = { type: 'custom', formatter: format, minMove: 1e-8, base: 1e8 } as const;
  const shared = { color, priceFormat, priceLineVisible: false, lastValueVisible: draw === 'candles' };
  const candles = { upColor: up, downColor: down, wickUpColor: up, wickDownColor: down, borderVisible: false };
  const line = {
    lineWidth: draw === 'steps' || pane > 0 ? 2 : 1,
    lineType: draw === 'line' ? LineType.Simple : LineType.WithSteps,
    lineStyle: draw === 'dashes' ? LineStyle.Dashed : LineStyle.Solid,
    lineVisible: draw !== 'marks',
    crosshairMarkerVisible: false,
  } as const;
  const api =
    draw === 'candles'
      ? chart.addSeries(CandlestickSeries, { ...shared, ...candles }, pane)
      : chart.addSeries(LineSeries, { ...shared, ...line }, pane);
  api.priceScale().applyOptions({ scaleMargins: { top: 0.1, bottom: 0.08 } });
  const marks = createSeriesMarkers(api, [], { autoScale: false });
  return ({ points, markers = [] }) => {
    api.setData(points as { time: UTCTimestamp }[]);
    marks.setMarkers(
      markers.map(({ time, tone: own, ...marker }) => ({
        ...marker,
        time: time as UTCTimestamp,
        position:
          marker.shape === 'circle' ? 'atPriceMiddle' : marker.shape === 'arrowUp' ? 'atPriceBottom' : 'atPriceTop',
        color: colourOf(own),
        size: 0.5,
      })),
    );
  };
}

function open(element: HTMLElement, isFixed: boolean): IChartApi {
  const [line, grid] = [colourOf('line'), { color: colourOf('line-soft') }];
  return createChart(element, {
    autoSize: true,
    layout: {
      background: { color: colourOf('panel') },
      textColor: colourOf('muted'),
      fontFamily: getComputedStyle(element).fontFamily,
      fontSize: 11,
      // The logo would need an inline style. The credit is in the help dialog.
      attributionLogo: false,
      panes: { separatorColor: line, enableResize: false },
    },
    grid: { vertLines: { visible: false }, horzLines: grid },
    rightPriceScale: { borderVisible: false, minimumWidth: 64, entireTextOnly: true },
    timeScale: {
      borderColor: line,
      timeVisible: true,
      secondsVisible: isFixed,
      minBarSpacing: 0.05,
      lockVisibleTimeRangeOnResize: true,
      allowBoldLabels: false,
      uniformDistribution: true,
    },
    localization: { locale: 'en-US', timeFormatter: (time: number) => clock(isoOf(time)) },
    handleScroll: !isFixed,
    handleScale: !isFixed,
  });
}

/** A fixed chart always shows all its points; any other can be dragged and zoomed. */
export function Chart({
  label,
  series,
  isFixed = true,
}: {
  label: string;
  series: readonly Series[];
  isFixed?: boolean;
}): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const drawn = useRef<{ chart: IChartApi; draws: Draw[]; isFitted: boolean }>(null);
  const look = [useSignal(theme), label, ...series.map(({ name }) => name)].join();
  useEffect(() => {
    const chart = open(element.current!, isFixed);
    drawn.current = { chart, draws: series.map((each) => add(chart, each)), isFitted: false };
    chart.panes()[0]?.setStretchFactor(3);
    return () => chart.remove();
  }, [look]);
  useEffect(() => {
    const { chart, draws, isFitted } = drawn.current!;
    series.forEach((each, index) => draws[index]!(each));
    const count = Math.max(series[0]!.points.length - 1, isFixed ? 1 : FEWEST_CANDLES);
    const range = { from: -MARGIN * count, to: count * (1 + MARGIN / 2) };
    if (isFixed || !isFitted) chart.timeScale().setVisibleLogicalRange(range);
    drawn.current!.isFitted = true;
  }, [look, series]);
  return <div ref={element} className="chart" role="img" aria-label={label} />;
}

export function Legend({ series }: { series: readonly Series[] }): ReactNode {
  return series.map(({ name, draw, tone }) => (
    <span key={name} className="legend">
      <i className={draw} style={{ color: `var(--${tone})` }} />
      {name}
    </span>
  ));
}
