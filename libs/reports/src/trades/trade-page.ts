import { counted } from '../page/figures';
import type { BarChart, Block, Page, Series } from '../page/model';
import { tableOf } from '../page/table-of';
import type { SymbolReport, TradeReport } from './trade-report';

const SYMBOLS_CHARTED = 12;

type Bin = SymbolReport['timeBins'][number];

const shortTime = (time: string): string => `${time.slice(0, 10)} ${time.slice(11, 16)}`;
const exchangeName = (name: string): string => name || 'not given';

function barChart(title: string, bars: readonly (readonly [name: string, value: string])[]): BarChart {
  return {
    type: 'barChart',
    title,
    figure: 'exact',
    bars: bars.map(([name, value]) => ({ name, value: Number(value) })),
  };
}

function detailsOf({ name, price, exchanges, timeBins }: SymbolReport): Block[] {
  const times = timeBins.map(({ bin }) => Date.parse(bin));
  const series = (title: string, draw: Series['draw'], valueOf: (bin: Bin) => string | number): Series => ({
    name: title,
    draw: times.length > 1 ? draw : 'dots',
    points: { times, values: timeBins.map((bin) => Number(valueOf(bin))) },
  });
  const prices = [
    series('High', 'dots', (bin) => bin.maxPrice),
    series('Average', 'line', (bin) => Number(bin.value) / Number(bin.volume)),
    series('Low', 'dots', (bin) => bin.minPrice),
  ];
  const amounts = [
    { title: 'Volume', figure: 'exact', cell: (it: { volume: string }) => it.volume },
    { title: 'Value', figure: 'exact', cell: (it: { value: string }) => it.value },
  ] as const;
  const byExchange = [
    barChart(
      'Volume by exchange',
      exchanges.map((it) => [exchangeName(it.name), it.volume]),
    ),
    tableOf('Exchanges', exchanges, [{ title: 'Exchange', cell: (it) => exchangeName(it.name) }, ...amounts]),
  ];
  const byHour = [
    barChart(
      'Volume by hour ending',
      timeBins.map((it) => [shortTime(it.bin), it.volume]),
    ),
    tableOf('Hours', timeBins, [
      { title: 'Hour ending', cell: (it) => shortTime(it.bin) },
      ...amounts,
      { title: 'Low', figure: 'exact', cell: (it) => it.minPrice },
      { title: 'High', figure: 'exact', cell: (it) => it.maxPrice },
    ]),
  ];
  return [
    { type: 'heading', text: name, detail: `First trade ${price.tFirst}, last ${price.tLast}` },
    { type: 'timeChart', title: 'Price by hour ending', figure: 'price', series: prices },
    { type: 'row', blocks: byExchange },
    { type: 'row', blocks: byHour },
  ];
}

/** `notes` say what was left out. */
export function tradePage({ timezone, summary, symbols }: TradeReport, notes: readonly string[]): Page {
  const top = (title: string, field: 'totalVolume' | 'totalValue'): BarChart => {
    const ranked = symbols.toSorted((a, b) => Number(b[field]) - Number(a[field])).slice(0, SYMBOLS_CHARTED);
    return {
      ...barChart(
        title,
        ranked.map((it) => [it.name, it[field]]),
      ),
      ...(field === 'totalValue' && { figure: 'amount' }),
    };
  };
  const table = tableOf('Symbols', symbols, [
    { title: 'Symbol', cell: (it) => it.name },
    { title: 'Volume', figure: 'exact', cell: (it) => it.totalVolume },
    { title: 'Value', figure: 'exact', cell: (it) => it.totalValue },
    { title: 'Low', figure: 'exact', cell: (it) => it.price.min },
    { title: 'High', figure: 'exact', cell: (it) => it.price.max },
    { title: 'Largest trade', figure: 'exact', cell: (it) => it.largestTrade },
    { title: 'Most active on', cell: (it) => exchangeName(it.mostActiveOn) },
    { title: 'Most active hour ends', cell: (it) => shortTime(it.mostActiveTime) },
  ]);
  const blocks: Block[] = [
    {
      type: 'figures',
      items: [
        { title: 'Total volume', figure: 'exact', value: summary.totalVolume },
        { title: 'Total value', figure: 'amount', value: summary.totalValue },
        { title: 'Busiest symbol', value: summary.busiestSym },
      ],
    },
  ];
  if (notes.length > 0) blocks.push({ type: 'notes', items: notes });
  if (symbols.length > 1)
    blocks.push({ type: 'row', blocks: [top('Most volume', 'totalVolume'), top('Most value', 'totalValue')] });
  blocks.push({ ...table, details: symbols.map(detailsOf) });
  return {
    title: 'Trade report',
    subtitle: `${counted(symbols.length, 'symbol')}; times in ${timezone}`,
    timezone,
    blocks,
  };
}
