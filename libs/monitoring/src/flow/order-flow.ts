import { MINUTE, type Micros } from '@tranche/contracts';
import type { Calendar } from '@tranche/market';
import { Minute, type MinuteCounts, type SectorCount } from './minute';
import { leaveOut, type FlowOrder, type LeftOut } from './order';
import { RecentIds } from './recent-ids';
import type { SectorIndex } from './sectors';

const UNKNOWN_SYMBOLS_KEPT = 20;
const SYMBOL_LENGTH_KEPT = 32;

export interface FlowAlert extends SectorCount, Pick<MinuteCounts, 'date' | 'timeslice'> {
  readonly maxOrders: number;
}

/** The sectors of a closed minute that are above their norm for that same timeslice. */
export function flowAlerts({ date, timeslice, sectors }: MinuteCounts, index: SectorIndex): FlowAlert[] {
  return sectors.flatMap(({ sector, orderCount, totalShares }) => {
    const maxOrders = index.normOf(sector, timeslice) ?? Infinity;
    return orderCount > maxOrders ? { sector, date, timeslice, orderCount, totalShares, maxOrders } : [];
  });
}

export interface FlowState {
  readonly closedBefore: Micros;
  readonly open: readonly MinuteCounts[];
  readonly counted: number;
  readonly leftOut: LeftOut;
  /** The first few. */
  readonly unknownSymbols: readonly string[];
}

export interface OrderFlowOptions {
  readonly index: SectorIndex;
  readonly calendar: Calendar;
  /** True where the first order of a later minute closes the open one. Otherwise only `closeBefore` closes any. */
  readonly isInOrder: boolean;
  readonly onClosed: (minute: MinuteCounts) => void;
}

/** Counts orders by sector and by the minute that they name. */
export class OrderFlow {
  readonly leftOut: LeftOut;
  readonly ids = new RecentIds();
  private readonly open = new Map<Micros, Minute>();
  private readonly unknownSymbols: Set<string>;
  private closedBefore: Micros;
  private counted: number;
  private latest: Minute | undefined;

  constructor(
    private readonly options: OrderFlowOptions,
    state?: FlowState,
  ) {
    this.leftOut = { ...state?.leftOut };
    this.unknownSymbols = new Set(state?.unknownSymbols);
    this.closedBefore = state?.closedBefore ?? 0;
    this.counted = state?.counted ?? 0;
    for (const { start, sectors } of state?.open ?? []) {
      const minute = this.openMinute(start);
      for (const { sector, totalShares, orderCount } of sectors) minute.add(sector, totalShares, orderCount);
    }
  }

  get state(): FlowState {
    const { closedBefore, counted } = this;
    const open = [...this.open.values()].map(({ counts }) => counts);
    return { closedBefore, open, counted, leftOut: { ...this.leftOut }, unknownSymbols: [...this.unknownSymbols] };
  }

  /** When the oldest open minute ends, or Infinity. */
  get firstEnd(): Micros {
    return Math.min(...this.open.keys()) + MINUTE;
  }

  take({ time, symbol, quantity, id, isResend }: FlowOrder): void {
    const { leftOut, options } = this;
    if (id !== 0) {
      if (isResend && this.ids.has(id)) return leaveOut(leftOut, 'resent');
      this.ids.add(id);
    }
    const start = Math.floor(time / MINUTE) * MINUTE;
    if (this.latest?.start !== start) {
      if (!options.calendar.isOpen(start)) return leaveOut(leftOut, 'outsideDay');
      if (start < this.closedBefore) return leaveOut(leftOut, 'late');
      if (options.isInOrder) this.closeBefore(start);
      this.latest = this.open.get(start) ?? this.openMinute(start);
    }
    const sector = options.index.sectorOf(symbol);
    if (sector === undefined) {
      if (this.unknownSymbols.size < UNKNOWN_SYMBOLS_KEPT) this.unknownSymbols.add(symbol.slice(0, SYMBOL_LENGTH_KEPT));
      return leaveOut(leftOut, 'unknownSymbol');
    }
    this.latest.add(sector, quantity);
    this.counted++;
  }

  /** Closes the open minutes that have ended by `time`. Infinity is the end of input. */
  closeBefore(time: Micros): void {
    for (const start of [...this.open.keys()].filter((start) => start + MINUTE <= time).sort((a, b) => a - b)) {
      this.options.onClosed(this.open.get(start)!.counts);
      this.open.delete(start);
      this.closedBefore = start + MINUTE;
      this.latest = undefined;
    }
    if (this.options.isInOrder && time < Infinity)
      this.closedBefore = Math.max(this.closedBefore, time - (time % MINUTE));
  }

  private openMinute(start: Micros): Minute {
    const minute = new Minute(start, this.options.calendar);
    this.open.set(start, minute);
    return minute;
  }
}
