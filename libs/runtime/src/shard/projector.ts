import { keyOf } from '../actor';
import type { Entry, Position } from '../records';
import { advanceEntry } from './advance-entry';
import type { Lifetime } from './lifetime';
import type { Resident } from './resident';

// Each entry write is an fsync that commands would otherwise have. The cap trades lag for their latency.
const ROUND_MS = 500;
const ENTRIES_PER_ROUND = 256;
const WRITES_AT_ONCE = 16;

interface Behind {
  entry: Entry;
  /** The first record that the store lacks, and when it was acknowledged. */
  readonly since: Position;
  readonly sinceMs: number;
}

/** Copies acknowledged states from the journal to their key-value entries, oldest first. */
export class Projector {
  private readonly behind = new Map<Resident, Behind>();
  private oldestInRound: Behind | undefined;
  private running = false;

  constructor(
    private readonly life: Lifetime,
    private readonly onWritten: (resident: Resident) => void,
    private readonly onRound: () => void,
  ) {}

  get backlog(): number {
    return this.behind.size;
  }

  get lagMs(): number {
    const oldest = this.oldest();
    return oldest ? this.life.ports.clock.now() - oldest.sinceMs : 0;
  }

  /** True when the store has every state up to and including this position. */
  covers(position: Position): boolean {
    return (this.oldest()?.since ?? Infinity) > position;
  }

  add(resident: Resident, entry: Entry, since: Position): void {
    const known = this.behind.get(resident);
    if (known) known.entry = entry;
    else this.behind.set(resident, { entry, since, sinceMs: this.life.ports.clock.now() });
    if (!this.running) this.schedule(ROUND_MS);
  }

  private oldest(): Behind | undefined {
    return this.oldestInRound ?? this.behind.values().next().value;
  }

  private schedule(delayMs: number): void {
    this.running = true;
    this.life.after(delayMs, () => this.life.spawn(this.round()));
  }

  private async round(): Promise<void> {
    const startedAt = this.life.ports.clock.now();
    const round: [Resident, Behind][] = [];
    for (const item of this.behind) if (round.push(item) === ENTRIES_PER_ROUND) break;
    for (const [resident] of round) this.behind.delete(resident);
    this.oldestInRound = round[0]?.[1];
    for (let start = 0; start < round.length; start += WRITES_AT_ONCE) {
      const writes = round.slice(start, start + WRITES_AT_ONCE);
      await Promise.all(writes.map(([resident, { entry }]) => this.write(resident, entry)));
    }
    this.oldestInRound = undefined;
    this.running = false;
    this.onRound();
    if (this.behind.size > 0) this.schedule(Math.max(0, startedAt + ROUND_MS - this.life.ports.clock.now()));
  }

  private async write(resident: Resident, entry: Entry): Promise<void> {
    const { image } = resident;
    image.entryRevision = await this.life.persist('write an entry', () =>
      advanceEntry(this.life.ports.entries, keyOf(resident.address), entry, image.entryRevision),
    );
    image.entryPosition = entry.position;
    this.onWritten(resident);
  }
}
