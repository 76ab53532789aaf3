import { MemoryBus, MemoryJournal, MemoryKeyValue, VirtualClock, CONFLICT } from '@tranche/runtime';
import type { Conflict, Revised } from '@tranche/runtime';
import type { Dice } from './dice';

/** How likely each fault is, for one message or one call to the store. */
export interface FaultRates {
  readonly lost: number;
  readonly repeated: number;
  readonly late: number;
  readonly unknownOutcome: number;
  readonly staleRead: number;
}

export const NO_FAULTS: FaultRates = { lost: 0, repeated: 0, late: 0, unknownOutcome: 0, staleRead: 0 };

/** Keeps every revision, to serve stale reads and to show the auditor. */
export class RememberingKeyValue extends MemoryKeyValue {
  readonly revisions = new Map<string, Revised<unknown>[]>();

  override async put(key: string, value: unknown, expected: number): Promise<number | Conflict> {
    const revision = await super.put(key, value, expected);
    if (revision !== CONFLICT) this.revisions.set(key, [...(this.revisions.get(key) ?? []), { value, revision }]);
    return revision;
  }
}

/** What outlives any process: the store, the network and time. */
export class World {
  readonly clock = new VirtualClock();
  readonly journal = new MemoryJournal();
  readonly entries = new RememberingKeyValue();
  readonly control = new RememberingKeyValue();
  readonly bus = new MemoryBus(this.clock);
  rates = NO_FAULTS;
  /** As in an election. */
  storeIsDown = false;
  /** How often each fault has struck. */
  readonly injected: Record<string, number> = {};
  /** What the product logged as an error. */
  readonly errors: string[] = [];

  constructor(
    readonly dice: Dice,
    private readonly onTrace?: (line: string) => void,
  ) {}

  strikes(fault: keyof FaultRates): boolean {
    const struck = this.dice.chance(this.rates[fault]);
    if (struck) this.count(fault);
    return struck;
  }

  count(fault: string): void {
    const name = `fault: ${fault}`;
    this.injected[name] = (this.injected[name] ?? 0) + 1;
  }

  trace(line: string): void {
    this.onTrace?.(`${this.clock.now().toFixed().padStart(6)} ms  ${line}`);
  }
}
