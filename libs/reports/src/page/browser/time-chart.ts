import uPlot from 'uplot';
import { figureText } from '../figures';
import type { Page, Series, TimeChart } from '../model';
import { columnsOf, isMarker } from './chart-data';
import { card, element } from './element';

const HEIGHT = 280;
const DAY_MS = 86_400_000;
const NEAR_PIXELS = 8;
const MANY_MARKERS = 80;
const FONT = '12px system-ui, sans-serif';
const PALETTE = ['accent', 'orange', 'violet', 'teal', 'pink', 'muted'];

const darkScheme = matchMedia('(prefers-color-scheme: dark)');

/** Read at each draw, so that a chart follows the colour scheme. */
const colour =
  (name: string, opacity = '') =>
  (): string =>
    getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim() + opacity;

export function drawTimeChart(chart: TimeChart, page: Page): HTMLElement {
  const host = element('div', { className: 'chart', role: 'img', ariaLabel: chart.title });
  const columns = chart.series.map((series) => columnsOf(series, chart, page));
  const data = uPlot.join(columns);
  let plot: uPlot | undefined;
  // A change of scheme does not reach the legend's marks, so the chart is drawn anew, as it is for a new width.
  const draw = (): void => {
    plot?.destroy();
    plot = undefined;
    if (!host.isConnected) {
      observer.disconnect();
      return darkScheme.removeEventListener('change', draw);
    }
    const series = chart.series.map((each, index) => seriesOptions(each, index, columns[index]![0].length, chart));
    plot = new uPlot(optionsOf(chart, series, page.timezone, host.clientWidth), data, host);
  };
  const observer = new ResizeObserver(() => plot?.width === host.clientWidth || requestAnimationFrame(draw));
  observer.observe(host);
  darkScheme.addEventListener('change', draw);
  const hint = element('span', {}, `${page.timezone} · drag to zoom, double-click to reset`);
  return card(chart.title, [hint], host);
}

function optionsOf(chart: TimeChart, series: uPlot.Series[], timeZone: string, width: number): uPlot.Options {
  const format = (options: Intl.DateTimeFormatOptions): ((time: number) => string) =>
    new Intl.DateTimeFormat('en-GB', { timeZone, ...options }).format;
  const minutes = { hour: '2-digit', minute: '2-digit' } as const;
  const millis = { ...minutes, second: '2-digit', fractionalSecondDigits: 3 } as const;
  const day = format({ day: 'numeric', month: 'short' });
  const tickFormat = (step: number): ((time: number) => string) =>
    step >= DAY_MS ? day : format(step >= 60_000 ? minutes : step >= 1_000 ? { timeStyle: 'medium' } : millis);
  const timeTicks = (_: uPlot, ticks: number[], _axis: number, _space: number, step: number): string[] =>
    ticks.map(tickFormat(step)).map((text, index) => {
      const isNewDay = step < DAY_MS && (index === 0 || day(ticks[index]!) !== day(ticks[index - 1]!));
      return isNewDay ? `${text}\n${day(ticks[index]!)}` : text;
    });
  const axis = {
    font: FONT,
    stroke: colour('muted'),
    grid: { stroke: colour('grid'), width: 1 },
    ticks: { show: false },
  };
  return {
    width,
    height: HEIGHT,
    ms: 1,
    padding: [8, 28, 0, 0],
    tzDate: (time) => uPlot.tzDate(new Date(time), timeZone),
    cursor: { y: false, dataIdx: (plot, index, at) => valueIndex(plot, chart.series[index - 1], index, at) },
    series: [{ label: 'Time', value: (_, time) => (time === null ? '' : format(millis)(time)) }, ...series],
    axes: [
      { ...axis, space: 70, size: 42, values: timeTicks },
      {
        ...axis,
        values: (_, ticks) => valueTicks(ticks, chart),
        size: (_, labels) => 16 + 7 * Math.max(4, ...(labels ?? []).map((label) => label.length)),
      },
    ],
  };
}

/** With the same number of decimals all the way up. */
function valueTicks(ticks: number[], { figure }: TimeChart): string[] {
  if (figure === 'percent') return ticks.map((tick) => (tick > 1 ? '' : figureText(tick, figure)));
  const decimals = Math.max(0, ...ticks.map((tick) => figureText(tick, 'price').split('.')[1]?.length ?? 0));
  return ticks.map((tick) => figureText(tick.toFixed(decimals), 'exact'));
}

/** Under the cursor a line shows the value in force, and markers the nearest one. */
function valueIndex(plot: uPlot, series: Series | undefined, index: number, at: number): number {
  if (!series) return at;
  const [times, values] = [plot.data[0], plot.data[index]!];
  let [left, right] = [at, at];
  while (left > 0 && values[left] === undefined) left--;
  if (!isMarker(series)) return left;
  while (right < values.length - 1 && values[right] === undefined) right++;
  const distance = (point: number): number =>
    values[point] === undefined ? Infinity : Math.abs(plot.valToPos(times[point]!, 'x') - plot.cursor.left!);
  const nearest = distance(left) <= distance(right) ? left : right;
  return distance(nearest) <= NEAR_PIXELS ? nearest : at;
}

function seriesOptions(series: Series, index: number, count: number, { figure }: TimeChart): uPlot.Series {
  const { name, draw, tone = PALETTE[index % PALETTE.length]! } = series;
  const common: uPlot.Series = {
    label: name,
    class: draw,
    stroke: colour(tone),
    value: (_, value) => (value === null || value === undefined ? '' : figureText(value, figure)),
  };
  if (isMarker(series)) {
    const size = (draw === 'dots' ? 6 : 10) * (count > MANY_MARKERS ? 0.65 : 1);
    const fill = draw === 'dots' ? colour(tone) : 'transparent';
    return { ...common, fill, paths: () => null, points: { show: true, size, width: 1, fill } };
  }
  return {
    ...common,
    width: draw === 'steps' ? 1 : 1.5,
    points: { show: false },
    ...(draw !== 'line' && { paths: uPlot.paths.stepped!({ align: 1 }) }),
    ...(draw === 'dashes' && { dash: [5, 4] }),
    ...(draw === 'area' && { fill: colour(tone, '22') }),
  };
}
