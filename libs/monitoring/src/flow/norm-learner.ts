import type { MinuteCounts } from './minute';

const DEVIATIONS = 3;
/** Keeps a norm that is a whole number from being rounded down for the noise of a square root. */
const NOISE = 1e-9;

export interface Norm {
  readonly sector: string;
  readonly timeslice: number;
  readonly maxOrders: number;
}

/** Learns each sector's norm for each timeslice: the mean of its daily counts, plus three sample standard deviations. */
export class NormLearner {
  private readonly dates = new Set<string>();
  private readonly sums = new Map<string, { orders: number; squares: number }[]>();

  get dayCount(): number {
    return this.dates.size;
  }

  /** Takes each minute once. A day on which a sector had no order in a timeslice counts as 0 there. */
  add({ date, timeslice, sectors }: MinuteCounts): void {
    this.dates.add(date);
    for (const { sector, orderCount } of sectors) {
      const slices = this.sums.get(sector) ?? [];
      this.sums.set(sector, slices);
      const sum = (slices[timeslice] ??= { orders: 0, squares: 0 });
      sum.orders += orderCount;
      sum.squares += orderCount ** 2;
    }
  }

  /** Needs two days. Rounding down changes no alert, since counts are whole. A timeslice that was always empty has no norm. */
  norms(): Norm[] {
    const days = this.dayCount;
    return [...this.sums.keys()].sort().flatMap((sector) =>
      this.sums.get(sector)!.flatMap(({ orders, squares }, timeslice) => {
        const deviation = Math.sqrt((days * squares - orders ** 2) / (days * (days - 1)));
        return { sector, timeslice, maxOrders: Math.floor(orders / days + DEVIATIONS * deviation + NOISE) };
      }),
    );
  }
}
