import {
  Decimal,
  decimalOf,
  instrumentName,
  notionalOf,
  scale,
  toIso,
  type ChildOrder,
  type DecimalText,
  type Instrument,
  type KillView,
  type Micros,
} from '@tranche/contracts';
import { calendarOf } from '@tranche/market';

export const KILLED_REASON = 'ended by the kill switch';

/** What any venue asks of a child, simulated or not. Each check gives the reason to reject it, or undefined. */
export class ChildChecks {
  constructor(
    private readonly instrument: Instrument,
    private readonly kills: KillView,
  ) {}

  /** When it reaches the venue. */
  onArrival(child: ChildOrder, time: Micros): string | undefined {
    if (time > child.sendBy) return `it reached the venue after its send-by time, ${toIso(child.sendBy)}`;
    if (this.isKilled(child)) return KILLED_REASON;
    const { tickSize, lotSize, priceDecimals, quantityDecimals } = this.instrument;
    return (
      offGrid('price', child.price, 'tick size', tickSize, priceDecimals) ??
      offGrid('quantity', child.quantity, 'lot size', lotSize, quantityDecimals) ??
      this.underMinimum(child)
    );
  }

  /** When it starts to trade, which an effective time can put off. */
  onStart(time: Micros): string | undefined {
    if (calendarOf(this.instrument.calendar).isOpen(time)) return undefined;
    return `the market for ${instrumentName(this.instrument)} is closed`;
  }

  isKilled(child: ChildOrder): boolean {
    return this.kills.isKilled(child.portfolio, child.generation);
  }

  private underMinimum({ price, quantity }: ChildOrder): string | undefined {
    const { minQuantity, minNotional } = this.instrument;
    if (minQuantity === '0' && minNotional === '0') return undefined;
    const size = decimalOf(quantity);
    if (size.lt(decimalOf(minQuantity))) return `quantity ${quantity} is under the minimum of ${minQuantity}`;
    const notional = notionalOf(this.instrument, size, price);
    return notional.lt(decimalOf(minNotional))
      ? `notional ${notional} is under the minimum of ${minNotional}`
      : undefined;
  }
}

function offGrid(
  name: string,
  value: DecimalText,
  stepName: string,
  step: DecimalText,
  decimals: number,
): string | undefined {
  const scaled = scale(value, decimals);
  if (scaled !== undefined && scaled > 0 && scaled % scale(step, decimals)! === 0) return undefined;
  const exact = new Decimal(value);
  return exact.gt(0) && exact.mod(step).isZero()
    ? `${name} ${value} is too large to hold with ${decimals} decimals: lower the instrument's ${name}Decimals`
    : `${name} ${value} is not a positive multiple of the ${stepName}, ${step}`;
}
