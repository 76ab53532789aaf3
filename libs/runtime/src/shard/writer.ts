import { CONFLICT } from '../ports';
import type { JournalRecord, Position } from '../records';
import type { Lifetime } from './lifetime';

/** How long a change that nobody waits for may stay in memory. */
const LAZY_WRITE_MS = 200;

/** Another owner has written to the shard, or an unanswered write of our own has. Either way, memory is in doubt. */
class Fenced extends Error {}

export interface Sealed {
  readonly record: JournalRecord;
  onStored(position: Position): void;
}

/** Keeps one fenced write in flight. A batch is whatever came in meanwhile. */
export class Writer {
  private waiting: ((stored: boolean) => void)[] = [];
  private inFlight: ((stored: boolean) => void)[] = [];
  private wanted = false;
  private writing = false;
  private lazyTimerSet = false;

  constructor(
    private readonly life: Lifetime,
    /** The last acknowledged record. */
    public position: Position,
    private readonly seal: (after: Position) => Sealed,
  ) {}

  get waitingCount(): number {
    return this.waiting.length;
  }

  /** Calls back after a write that begins later than now, or with false if its outcome will never be known here. */
  whenStored(then: (stored: boolean) => void): void {
    if (this.life.ended) return then(false);
    this.waiting.push(then);
    this.writeSoon();
  }

  writeSoon(): void {
    this.wanted = true;
    if (this.writing) return;
    this.writing = true;
    this.life.after(0, () => this.life.spawn(this.write()));
  }

  writeEventually(): void {
    if (this.lazyTimerSet) return;
    this.lazyTimerSet = true;
    this.life.after(LAZY_WRITE_MS, () => {
      if (this.lazyTimerSet) this.writeSoon();
    });
  }

  abandon(): void {
    for (const then of [...this.inFlight.splice(0), ...this.waiting.splice(0)]) then(false);
  }

  private async write(): Promise<void> {
    const { life, position: expected } = this;
    this.wanted = this.lazyTimerSet = false;
    this.inFlight = this.waiting;
    this.waiting = [];
    const { record, onStored } = this.seal(expected);
    const position = await life.persist('write to the journal', () =>
      life.ports.journal.append(life.shard, record, expected),
    );
    if (position === CONFLICT) throw new Fenced('the journal has moved on');
    this.position = position;
    onStored(position);
    for (const then of this.inFlight.splice(0)) then(true);
    this.writing = false;
    if (this.wanted) this.writeSoon();
  }
}
