import type { PriceLimits, TrackerName } from './limits';

export type TrackerState = 'NORMAL' | 'HIGH' | 'LOW';

/** Follows one side's best price. After a trigger it stays quiet until the price has come back to the reset. */
export class Tracker {
  private highTrigger = Infinity;
  private highReset = Infinity;
  private lowTrigger = -Infinity;
  private lowReset = -Infinity;

  constructor(
    readonly name: TrackerName,
    public state: TrackerState = 'NORMAL',
  ) {}

  setLimits(limits: PriceLimits | undefined): void {
    this.highTrigger = Number(limits?.[`${this.name}HighTrigger`] ?? Infinity);
    this.highReset = Number(limits?.[`${this.name}HighReset`] ?? this.highTrigger);
    this.lowTrigger = Number(limits?.[`${this.name}LowTrigger`] ?? -Infinity);
    this.lowReset = Number(limits?.[`${this.name}LowReset`] ?? this.lowTrigger);
  }

  /** True if the state changed. */
  take(value: number): boolean {
    const { state } = this;
    if (value > this.highTrigger && state !== 'HIGH') this.state = 'HIGH';
    else if (value < this.lowTrigger && state !== 'LOW') this.state = 'LOW';
    else if (state === 'HIGH' ? value <= this.highReset : state === 'LOW' && value >= this.lowReset)
      this.state = 'NORMAL';
    else return false;
    return true;
  }
}
