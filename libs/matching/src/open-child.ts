import {
  NO_FILLS,
  scale,
  type ChildOrder,
  type ChildStatus,
  type Execution,
  type ExecutionReport,
  type FillTotals,
  type Instrument,
  type Micros,
  type Side,
} from '@tranche/contracts';
import type { OpenRow } from './stored';

/** A child that the venue has taken. `price` and `remaining` are scaled integers. */
export class OpenChild {
  readonly side: Side;
  readonly price: number;
  remaining: number;
  status: ChildStatus = 'working';
  reason: string | undefined;
  resting = false;
  /** True from a change until the report that tells of it. */
  isChanged = false;
  sequence = 0;
  totals: FillTotals = NO_FILLS;
  /** The fills of this step. */
  fills: Execution[] = [];
  report: ExecutionReport | undefined;

  constructor(
    readonly order: ChildOrder,
    { priceDecimals, quantityDecimals }: Instrument,
  ) {
    this.side = order.side;
    this.price = scale(order.price, priceDecimals) ?? NaN;
    this.remaining = scale(order.quantity, quantityDecimals) ?? NaN;
  }

  static from({ child, sequence, resting, report }: OpenRow, instrument: Instrument): OpenChild {
    const open = new OpenChild(child, instrument);
    open.remaining -= scale(report.filledQuantity, instrument.quantityDecimals)!;
    return Object.assign(open, { sequence, resting, report, totals: report });
  }

  /** Under replay the sender's clock can be a little ahead of ours, and nothing happens to a child before it is sent. */
  timeOf(venueTime: Micros): Micros {
    return Math.max(venueTime, this.order.sentAt);
  }

  nextReport(venueTime: Micros): ExecutionReport {
    const { totals, reason } = this;
    this.report = {
      type: 'report',
      childId: this.order.id,
      version: (this.report?.version ?? 0) + 1,
      time: this.timeOf(venueTime),
      status: this.status,
      filledQuantity: totals.filledQuantity,
      filledNotional: totals.filledNotional,
      filledValue: totals.filledValue,
      makerQuantity: totals.makerQuantity,
      fees: totals.fees,
      fills: this.fills,
      reason,
    };
    this.fills = [];
    this.isChanged = false;
    return this.report;
  }
}
