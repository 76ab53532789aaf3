import { keyOf, type Address } from '../actor';
import { CONFLICT } from '../ports';
import { FORMAT_VERSION, type Entry } from '../records';
import { imageOf } from './entry-image';
import type { Lifetime } from './lifetime';
import type { Image, Resident } from './resident';
import type { Stage } from './stage';

const BARE_CLAIM: Entry = { version: FORMAT_VERSION, position: 0 };

interface Waiter {
  readonly mayChange: boolean;
  /** Gets undefined when the store did not answer. */
  readonly run: (resident: Resident | undefined) => void;
}

/** Finds the actor for a message, from its entry if it is not in memory. */
export class Loader {
  waitingCount = 0;
  private readonly waiting = new Map<Address, Waiter[]>();

  constructor(
    private readonly life: Lifetime,
    private readonly stage: Stage,
  ) {}

  withActor(address: Address, message: unknown, run: Waiter['run']): void {
    const resident = this.stage.find(address);
    if (resident) return run(resident);
    const mayChange = message !== undefined && (this.stage.kindAt(address).mayChange?.(message) ?? false);
    this.wait(address, { mayChange, run });
  }

  abandon(): void {
    for (const waiters of this.waiting.values()) for (const { run } of waiters) run(undefined);
    this.waiting.clear();
  }

  private wait(address: Address, waiter: Waiter): void {
    this.waitingCount++;
    const others = this.waiting.get(address);
    if (others) return void others.push(waiter);
    this.waiting.set(address, [waiter]);
    this.life.spawn(this.load(address, waiter.mayChange));
  }

  private async load(address: Address, claim: boolean): Promise<void> {
    const image = await this.fetch(keyOf(address), claim).catch((error: unknown) => {
      this.life.ports.log.warn({ actor: address, cause: String(error) }, 'could not load an entry');
    });
    if (this.life.ended) return;
    const waiters = this.waiting.get(address)!;
    this.waiting.delete(address);
    this.waitingCount -= waiters.length;
    const resident = image ? this.admit(address, image) : undefined;
    const mustClaim = (waiter: Waiter): boolean => resident !== undefined && waiter.mayChange && !claim;
    for (const waiter of waiters) if (!mustClaim(waiter)) waiter.run(resident);
    const left = resident?.canLeave ?? false;
    if (left) this.stage.evict(resident!);
    for (const waiter of waiters.filter(mustClaim)) {
      if (left) this.wait(address, waiter);
      else waiter.run(resident);
    }
  }

  /** Every live actor is in memory, so an entry that shows one is a stale read, or another owner's work. */
  private admit(address: Address, image: Image): Resident | undefined {
    const resident = this.stage.admit(address, image);
    if (resident.canLeave) return resident;
    this.stage.evict(resident);
    return undefined;
  }

  /** A read can be stale, so whatever may change an actor first proves by a conditional write what the key holds. */
  private async fetch(key: string, claim: boolean): Promise<Image> {
    const { entries } = this.life.ports;
    const created = claim ? await entries.put(key, BARE_CLAIM, 0) : CONFLICT;
    if (created !== CONFLICT) return imageOf({ value: BARE_CLAIM, revision: created });
    const stored = await entries.get<Entry>(key);
    if (!claim) return imageOf(stored);
    const revision = stored ? await entries.put(key, stored.value, stored.revision) : CONFLICT;
    if (revision === CONFLICT) throw new Error('the entry changed while it was being claimed');
    return imageOf({ value: stored!.value, revision });
  }
}
