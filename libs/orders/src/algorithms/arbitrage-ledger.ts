import {
  addTo,
  Decimal,
  decimalOf,
  differenceOf,
  NO_FILLS,
  textOf,
  shareOf,
  toIso,
  ZERO,
  type DecimalText,
  type FillTotals,
  type Micros,
} from '@tranche/contracts';
import type { OrderDesk } from '../desk';
import type { Leg } from '../leg';
import { type LegName } from '../order';
import { lesserOf } from '../sizing';

// The ledger is journalled with each step, so its lists are bounded. Its totals are exact whatever is left out.
const POSITIONS_KEPT = 20;
const FILLS_KEPT = 5;

/** What one report added. `value` is in the currency that the leg settles in. */
type Fill = readonly [at: Micros, quantity: DecimalText, value: DecimalText];

interface Position {
  readonly buys: readonly Fill[];
  readonly sells: readonly Fill[];
  readonly held: DecimalText;
  /** What was paid for `held`. */
  readonly cost: DecimalText;
  readonly profit: DecimalText;
}

export interface Ledger {
  /** Each leg's totals as far as they are booked here. */
  readonly booked: Readonly<Partial<Record<LegName, FillTotals>>>;
  readonly positions: readonly Position[];
  readonly omitted: number;
  /** The next buy fill is of a new child, and so opens a position. */
  readonly newLot: boolean;
  readonly contractSize: DecimalText;
  /** The contracts that are sold and not yet bought back, and what they were sold for. */
  readonly short: DecimalText;
  readonly shortValue: DecimalText;
  /** Both in the quote currency. */
  readonly profit: DecimalText;
  readonly fees: DecimalText;
}

export interface ArbitrageReport {
  /** Proceeds less cost of what has been closed on both legs, before fees. */
  readonly realizedPnl: DecimalText;
  /** After the fees of all four legs. */
  readonly netPnl: DecimalText;
  readonly pnlNote: string;
  /** Spot that is not sold, and futures that are not bought back. */
  readonly heldQuantity: DecimalText;
  readonly hedgeQuantity: DecimalText;
  readonly positions: readonly {
    readonly buys: readonly FillView[];
    readonly sells: readonly FillView[];
    readonly heldQuantity: DecimalText;
    /** On the spot leg. */
    readonly realizedPnl: DecimalText;
  }[];
  /** Closed positions that are no longer listed. */
  readonly omittedPositions: number;
}

interface FillView {
  readonly time: string;
  readonly quantity: DecimalText;
  readonly price: DecimalText;
}

export function emptyLedger(contractSize: DecimalText): Ledger {
  const sums = { short: '0', shortValue: '0', profit: '0', fees: '0' };
  return { booked: {}, positions: [], omitted: 0, newLot: true, contractSize, ...sums };
}

const minus = (sum: DecimalText, change: Decimal | DecimalText): DecimalText => textOf(differenceOf(sum, change));

/** Books what each leg has filled since the last call. */
export function bookFills(desk: OrderDesk, stored: Ledger, hedged: boolean): Ledger {
  let ledger = stored;
  for (const name of hedged ? (['open', 'close', 'hedge', 'unhedge'] as const) : (['open', 'close'] as const)) {
    const leg: Leg = name === 'open' ? desk : desk.leg(name);
    const [before = NO_FILLS, now] = [ledger.booked[name], leg.totals];
    if (before.filledQuantity === now.filledQuantity) continue;
    const added = (figure: keyof FillTotals): Decimal => differenceOf(now[figure], before[figure]);
    const [quantity, value] = [added('filledQuantity'), added('filledValue')];
    const { inverse } = leg.instrument;
    // An inverse contract settles in the coin, which is valued at the price of the same fill.
    const inQuote = (sum: Decimal): Decimal => (inverse ? shareOf(added('filledNotional'), sum, value) : sum);
    ledger = { ...ledger, booked: { ...ledger.booked, [name]: now }, fees: addTo(ledger.fees, inQuote(added('fees'))) };

    if (name === 'open') ledger = buy(ledger, [desk.time, textOf(quantity), textOf(value)]);
    else if (name === 'close') ledger = sell(ledger, desk.time, quantity, value);
    else if (name === 'hedge') {
      ledger = { ...ledger, short: addTo(ledger.short, quantity), shortValue: addTo(ledger.shortValue, value) };
    } else {
      const soldFor = shareOf(ledger.shortValue, quantity, ledger.short);
      const profit = addTo(ledger.profit, inQuote(inverse ? value.minus(soldFor) : soldFor.minus(value)));
      ledger = {
        ...ledger,
        short: minus(ledger.short, quantity),
        shortValue: minus(ledger.shortValue, soldFor),
        profit,
      };
    }
  }
  return ledger;
}

function buy(ledger: Ledger, fill: Fill): Ledger {
  let { positions, omitted } = ledger;
  if (ledger.newLot && positions.length === POSITIONS_KEPT && positions[0]!.held === '0') {
    positions = positions.slice(1);
    omitted++;
  }
  if (ledger.newLot && positions.length < POSITIONS_KEPT) {
    positions = [...positions, { buys: [], sells: [], held: '0', cost: '0', profit: '0' }];
  }
  const last = positions.at(-1)!;
  const grown = {
    ...last,
    buys: listed(last.buys, fill),
    held: addTo(last.held, fill[1]),
    cost: addTo(last.cost, fill[2]),
  };
  return { ...ledger, positions: positions.with(-1, grown), omitted, newLot: false };
}

/** The oldest position is sold first. */
function sell(ledger: Ledger, at: Micros, quantity: Decimal, value: Decimal): Ledger {
  let [quantityLeft, valueLeft, profit] = [quantity, value, ZERO];
  const positions = ledger.positions.map((position): Position => {
    if (position.held === '0' || quantityLeft.isZero()) return position;
    const sold = lesserOf(quantityLeft, decimalOf(position.held));
    const proceeds = shareOf(valueLeft, sold, quantityLeft);
    const cost = shareOf(position.cost, sold, position.held);
    const gain = proceeds.minus(cost);
    [quantityLeft, valueLeft, profit] = [quantityLeft.minus(sold), valueLeft.minus(proceeds), profit.plus(gain)];
    return {
      buys: position.buys,
      sells: listed(position.sells, [at, sold.toFixed(), proceeds.toFixed()]),
      held: minus(position.held, sold),
      cost: minus(position.cost, cost),
      profit: addTo(position.profit, gain),
    };
  });
  return { ...ledger, positions, profit: addTo(ledger.profit, profit) };
}

function listed(fills: readonly Fill[], fill: Fill): readonly Fill[] {
  if (fills.length < FILLS_KEPT) return [...fills, fill];
  const [, quantity, value] = fills.at(-1)!;
  return fills.with(-1, [fill[0], addTo(quantity, fill[1]), addTo(value, fill[2])]);
}

export function heldQuantity({ booked }: Ledger): Decimal {
  return differenceOf(booked.open?.filledQuantity ?? '0', booked.close?.filledQuantity ?? '0');
}

/** Every view shows the report, which takes a division for each listed fill. */
const reports = new WeakMap<Ledger, ArbitrageReport>();

export function reportOf(ledger: Ledger): ArbitrageReport {
  if (!reports.has(ledger)) reports.set(ledger, newReportOf(ledger));
  return reports.get(ledger)!;
}

function newReportOf(ledger: Ledger): ArbitrageReport {
  const fillView = ([at, quantity, value]: Fill): FillView => ({
    time: toIso(at),
    quantity,
    price: Decimal.div(value, Decimal.mul(quantity, ledger.contractSize)).toSignificantDigits(15).toFixed(),
  });
  return {
    realizedPnl: ledger.profit,
    netPnl: minus(ledger.profit, ledger.fees),
    pnlNote: 'Funding is not included.',
    heldQuantity: heldQuantity(ledger).toFixed(),
    hedgeQuantity: ledger.short,
    positions: ledger.positions.map(({ buys, sells, held, profit }) => ({
      buys: buys.map(fillView),
      sells: sells.map(fillView),
      heldQuantity: held,
      realizedPnl: profit,
    })),
    omittedPositions: ledger.omitted,
  };
}
