import { MINUTE, toIso, ZERO, type Decimal, type DecimalText, type Micros } from '@tranche/contracts';
import { timeZoneOf } from '@tranche/market';
import { joinTotals, type SymbolTotals, type Total, type TradeTotals } from '@tranche/monitoring';

interface Traded {
  readonly volume: DecimalText;
  readonly value: DecimalText;
}

export interface SymbolReport {
  readonly name: string;
  readonly totalVolume: DecimalText;
  readonly totalValue: DecimalText;
  readonly mostActiveOn: string;
  readonly mostActiveTime: string;
  readonly largestTrade: DecimalText;
  readonly price: Readonly<Record<'min' | 'max' | 'tFirst' | 'tLast', string>>;
  readonly exchanges: readonly ({ readonly name: string } & Traded)[];
  readonly timeBins: readonly ({ readonly bin: string } & Traded & Record<'minPrice' | 'maxPrice', DecimalText>)[];
}

export interface TradeReport {
  readonly timezone: string;
  readonly summary: Readonly<Record<'totalVolume' | 'totalValue' | 'busiestSym', string>>;
  readonly symbols: readonly SymbolReport[];
}

const collator = new Intl.Collator('en');
const alphabetically = <Value>(map: ReadonlyMap<string, Value>): [string, Value][] =>
  [...map].sort(([a], [b]) => collator.compare(a, b) || (a < b ? -1 : 1));

/** The first of those with the most volume. */
function busiest<Key>(entries: readonly (readonly [Key, { volume: Decimal }])[]): Key {
  return entries.reduce((best, entry) => (entry[1].volume.gt(best[1].volume) ? entry : best))[0];
}

/** ISO 8601 with the zone's offset at that time. */
function zonedTime(time: Micros, timezone: string): string {
  const offset = timeZoneOf(timezone).toLocal(time) - time;
  const wallClock = toIso(time + offset).replace(/(\.000)?Z$/, '');
  return `${wallClock}${offset < 0 ? '-' : '+'}${toIso(Math.round(Math.abs(offset) / MINUTE) * MINUTE).slice(11, 16)}`;
}

function symbolReport(
  name: string,
  totals: SymbolTotals,
  all: Total,
  timeText: (time: Micros) => string,
): SymbolReport {
  const exchanges = alphabetically(totals.exchanges);
  const hours = [...totals.hours].sort(([a], [b]) => a - b);
  const traded = ({ volume, value }: Total): Traded => ({ volume: volume.toFixed(), value: value.toFixed() });
  return {
    name,
    totalVolume: all.volume.toFixed(),
    totalValue: all.value.toFixed(),
    mostActiveOn: busiest(exchanges),
    mostActiveTime: timeText(busiest(hours)),
    largestTrade: all.largest.toFixed(),
    price: {
      min: all.minPrice.toFixed(),
      max: all.maxPrice.toFixed(),
      tFirst: timeText(all.first),
      tLast: timeText(all.last),
    },
    exchanges: exchanges.map(([exchange, total]) => ({ name: exchange, ...traded(total) })),
    timeBins: hours.map(([end, total]) => ({
      bin: timeText(end),
      ...traded(total),
      minPrice: total.minPrice.toFixed(),
      maxPrice: total.maxPrice.toFixed(),
    })),
  };
}

export function tradeReport({ symbols, timezone }: TradeTotals): TradeReport {
  const overall = alphabetically(symbols).map(
    ([name, { exchanges }]) => [name, [...exchanges.values()].reduce(joinTotals)] as const,
  );
  const sumOf = (field: 'volume' | 'value'): DecimalText =>
    overall.reduce((sum, [, total]) => sum.plus(total[field]), ZERO).toFixed();
  return {
    timezone,
    summary: {
      totalVolume: sumOf('volume'),
      totalValue: sumOf('value'),
      busiestSym: overall[0] ? busiest(overall) : '',
    },
    symbols: overall.map(([name, all]) => symbolReport(name, symbols.get(name)!, all, (it) => zonedTime(it, timezone))),
  };
}
