import {
  Decimal,
  decimalSchema,
  notionalOf,
  settlementValueOf,
  ZERO,
  type Execution,
  type FillTotals,
  type Instrument,
} from '@tranche/contracts';
import type { Fields } from '../fix';
import type { BrokerStep, ChildRow, TradeRow } from '../stored';
import type { Children } from './children';

const ADDED_LIQUIDITY = '1';
const COMMISSION = { perUnit: '1', share: '2', absolute: '3' } as const;
const BASIS_POINT = '0.0001';

function numberIn(text: string | undefined): Decimal | undefined {
  const { data } = decimalSchema.safeParse(text);
  return data === undefined ? undefined : new Decimal(data);
}

/** Books what one execution report says about a child's trades. CumQty decides how much has filled. */
export class Booking {
  /** A trade that is undone shows with its quantity and fee negated. */
  readonly fills: Execution[] = [];
  /** The quantity that CumQty showed and no report of a trade did. */
  unreported = ZERO;
  totals: FillTotals;
  cumulative: Decimal;
  private readonly stated: Decimal | undefined;

  constructor(
    private readonly row: ChildRow,
    private readonly fields: Fields,
    private readonly instrument: Instrument,
    private readonly children: Children,
    private readonly step: BrokerStep,
  ) {
    this.totals = row.totals;
    this.cumulative = new Decimal(row.cumulative);
    this.stated = numberIn(fields.CumQty);
  }

  /** Without CumQty, nothing else that it says can be relied on. */
  get isReadable(): boolean {
    return this.stated?.gte(0) ?? false;
  }

  get isRepeat(): boolean {
    return this.children.trade(this.row.child.id, this.fields.ExecID ?? '') !== undefined;
  }

  /** True if the broker counts less than it has reported, with no bust to explain it. */
  get isShort(): boolean {
    return this.stated!.lt(this.cumulative);
  }

  trade(): void {
    const last = this.lastTrade();
    if (last && this.cumulative.plus(last.quantity).lte(this.stated!)) {
      this.record(last);
      this.cumulative = this.cumulative.plus(last.quantity);
    }
    this.catchUp();
  }

  catchUp(): void {
    const missing = this.stated!.minus(this.cumulative);
    if (missing.lte(0)) return;
    this.unreported = missing;
    this.balance(missing);
  }

  /** A bust or a correction names a trade, or the last correction of it. */
  revise(isBust: boolean): void {
    const undone = this.standing(this.fields.ExecRefID);
    const replacement = isBust ? undefined : this.lastTrade();
    if (undone?.execution && (isBust || replacement)) {
      this.undo(undone, this.fields.ExecID);
      this.record(replacement);
      this.cumulative = this.stated!;
      return;
    }
    // The trade is known from totals alone, so all is booked afresh at the broker's totals.
    this.record(undefined);
    if (isBust && this.stated!.eq(this.cumulative)) return;
    for (const trade of [...this.children.tradesOf(this.row.child.id)]) if (trade.execution) this.undo(trade);
    this.cumulative = ZERO;
    if (this.stated!.gt(0)) this.balance(this.stated!);
  }

  private standing(id: string | undefined): TradeRow | undefined {
    const trade = id === undefined ? undefined : this.children.trade(this.row.child.id, id);
    return trade?.replacedBy === undefined ? trade : this.standing(trade.replacedBy);
  }

  private undo(trade: TradeRow, replacedBy?: string): void {
    const execution = trade.execution!;
    const [quantity, fee] = [ZERO.minus(execution.quantity).toFixed(), ZERO.minus(execution.fee).toFixed()];
    this.book({ ...execution, time: this.step.time, quantity, fee });
    this.children.put({ ...trade, execution: undefined, replacedBy }, this.step);
  }

  /** Books a quantity at the price that brings our average to the broker's, else at the child's own. */
  private balance(quantity: Decimal): void {
    const trades = [...this.children.tradesOf(this.row.child.id)];
    const paid = trades.reduce(
      (sum, { execution }) => (execution ? sum.plus(new Decimal(execution.price).times(execution.quantity)) : sum),
      ZERO,
    );
    const implied = this.stated!.times(numberIn(this.fields.AvgPx) ?? 0)
      .minus(paid)
      .div(quantity)
      .toDecimalPlaces(this.instrument.priceDecimals);
    const price = implied.gt(0) ? implied : new Decimal(this.row.child.price);
    this.record(this.priced(quantity, price, {}), `balance ${trades.length}`);
    this.cumulative = this.stated!;
  }

  private lastTrade(): Execution | undefined {
    const [quantity, price] = [numberIn(this.fields.LastQty), numberIn(this.fields.LastPx)];
    const isWhole = quantity?.gt(0) && price?.gt(0) && this.fields.ExecID !== undefined;
    return isWhole ? this.priced(quantity!, price!, this.fields) : undefined;
  }

  private priced(quantity: Decimal, price: Decimal, fields: Fields): Execution {
    const { instrument } = this;
    const liquidity = fields.LastLiquidityInd === ADDED_LIQUIDITY ? 'maker' : 'taker';
    const value = settlementValueOf(instrument, quantity, price);
    const { Commission, CommType = COMMISSION.absolute } = fields;
    const bases = new Map<string, Decimal | 1>([
      [COMMISSION.perUnit, quantity],
      [COMMISSION.share, value],
      [COMMISSION.absolute, 1],
    ]);
    const stated = bases.has(CommType) ? numberIn(Commission)?.times(bases.get(CommType)!) : undefined;
    const commission = stated ?? value.times(instrument[`${liquidity}FeeBps`] ?? 0).times(BASIS_POINT);
    const tax = value.times(this.row.child.side === 'sell' ? instrument.sellTaxBps : 0).times(BASIS_POINT);
    const fee = commission.plus(tax).toFixed();
    return { time: this.step.time, price: price.toFixed(), quantity: quantity.toFixed(), fee, liquidity };
  }

  private record(execution: Execution | undefined, id = this.fields.ExecID): void {
    if (id !== undefined) this.children.put({ kind: 'trade', childId: this.row.child.id, id, execution }, this.step);
    if (execution) this.book(execution);
  }

  private book(execution: Execution): void {
    const { instrument, totals } = this;
    const quantity = new Decimal(execution.quantity);
    this.fills.push(execution);
    this.totals = {
      filledQuantity: quantity.plus(totals.filledQuantity).toFixed(),
      filledNotional: notionalOf(instrument, quantity, execution.price).plus(totals.filledNotional).toFixed(),
      filledValue: settlementValueOf(instrument, quantity, execution.price).plus(totals.filledValue).toFixed(),
      makerQuantity: (execution.liquidity === 'maker' ? quantity : ZERO).plus(totals.makerQuantity).toFixed(),
      fees: new Decimal(execution.fee).plus(totals.fees).toFixed(),
    };
  }
}
