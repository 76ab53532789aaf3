import type { Address } from '../actor';
import type { Letter, Position } from '../records';
import type { Lifetime } from './lifetime';
import type { Resident } from './resident';

const RESEND_MS = 400;
const LETTERS_PER_PARCEL = 200;
/** Keeps a shard that is down from costing its senders all their time. */
const MAX_RESENDS_PER_ROUND = 5_000;

export interface Parcel {
  readonly from: string;
  readonly epoch: Position;
  readonly letters?: readonly Letter[];
  /** The ids of letters that the receiver has stored. */
  readonly receipts?: readonly string[];
}

export function mailTopic(shard: string): string {
  return `shard.${shard}.mail`;
}

/** A shard's new owner announces itself here, so that letters to it need not wait for their next resend. */
export const LISTENING_TOPIC = 'shard.listening';

interface Posted {
  readonly sender: Resident;
  readonly slot: string;
  readonly letter: Letter;
  sentAt: number;
}

const isCurrent = ({ sender, slot, letter }: Posted): boolean => sender.image.outbox.get(slot) === letter;

/** Sends stored letters to other shards, again and again until each has a receipt or is replaced. */
export class Courier {
  /** Least recently sent first. */
  private readonly unanswered = new Map<string, Posted>();
  private unsent: Posted[] = [];
  private resendTimerSet = false;

  constructor(
    private readonly life: Lifetime,
    private readonly epoch: Position,
    private readonly shardOf: (address: Address) => string,
  ) {}

  get unansweredCount(): number {
    return this.unanswered.size;
  }

  add(sender: Resident, slot: string, letter: Letter): void {
    this.unsent.push({ sender, slot, letter, sentAt: 0 });
  }

  /** Gives the letter's place in its outbox, unless a later letter has taken it. */
  takeReceipt(id: string): Posted | undefined {
    const posted = this.unanswered.get(id);
    this.unanswered.delete(id);
    return posted && isCurrent(posted) ? posted : undefined;
  }

  sendReceipts(shard: string, receipts: readonly string[]): void {
    this.publish(shard, { receipts });
  }

  resendTo(shard: string): void {
    this.send([...this.unanswered.values()].filter(({ letter }) => this.shardOf(letter.to) === shard));
  }

  flush(): void {
    if (this.unsent.length > 0) this.send(this.unsent.splice(0));
    if (this.resendTimerSet || this.unanswered.size === 0) return;
    this.resendTimerSet = true;
    this.life.after(RESEND_MS / 2, () => this.resend());
  }

  private send(batch: readonly Posted[]): void {
    const now = this.life.ports.clock.now();
    const byShard = new Map<string, Letter[]>();
    for (const posted of batch) {
      this.unanswered.delete(posted.letter.id);
      if (!isCurrent(posted)) continue;
      posted.sentAt = now;
      this.unanswered.set(posted.letter.id, posted);
      const shard = this.shardOf(posted.letter.to);
      const letters = byShard.get(shard) ?? [];
      byShard.set(shard, letters);
      if (letters.push(posted.letter) === LETTERS_PER_PARCEL) this.post(shard, letters.splice(0));
    }
    for (const [shard, letters] of byShard) if (letters.length > 0) this.post(shard, letters);
  }

  private resend(): void {
    this.resendTimerSet = false;
    const overdueBefore = this.life.ports.clock.now() - RESEND_MS;
    for (const posted of this.unanswered.values()) {
      if (posted.sentAt > overdueBefore || this.unsent.length === MAX_RESENDS_PER_ROUND) break;
      this.unsent.push(posted);
    }
    this.flush();
  }

  private post(shard: string, letters: readonly Letter[]): void {
    if (this.publish(shard, { letters }) || letters.length === 1) return;
    const half = letters.length >> 1;
    this.post(shard, letters.slice(0, half));
    this.post(shard, letters.slice(half));
  }

  private publish(shard: string, contents: Pick<Parcel, 'letters' | 'receipts'>): boolean {
    return this.life.ports.bus.publish(mailTopic(shard), { from: this.life.shard, epoch: this.epoch, ...contents });
  }
}
