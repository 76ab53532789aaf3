import type { Address, Step } from '../actor';
import type { Change, Letter } from '../records';

export interface Outgoing {
  readonly to: Address;
  readonly slot: string;
  readonly message: unknown;
}

/** Up to this many, comparing their keys is cheaper than a map. */
const FEW_ROWS = 4;

const isLastOfItsKey = (change: Change<unknown>, index: number, changes: readonly Change<unknown>[]): boolean =>
  changes.findLastIndex((other) => other[0] === change[0]) === index;

/** Most lists get one item, and a push onto an empty array makes room for seventeen. */
function appended<Item>(list: Item[] | undefined, item: Item): Item[] {
  if (list === undefined) return [item];
  list.push(item);
  return list;
}

/** What one step asks for. Most market ticks ask for nothing, so nothing is allocated until it is needed. */
export class Effects implements Step {
  changed = false;
  state: unknown;
  private puts: Change<unknown>[] | undefined;
  sends: Outgoing[] | undefined;
  broadcasts: { kind: string; message: unknown }[] | undefined;
  events: unknown[] | undefined;
  answer: unknown;
  deferred = false;

  constructor(
    readonly time: number,
    private readonly outbox: ReadonlyMap<string, Letter>,
  ) {}

  /** The last value of each row that was changed. */
  get rows(): Change<unknown>[] | undefined {
    const { puts } = this;
    const isPlain = !puts || (puts.length <= FEW_ROWS && puts.every(isLastOfItsKey));
    return isPlain ? puts : [...new Map(puts)];
  }

  save(state: unknown): void {
    this.changed = true;
    this.state = state;
  }

  put(key: string, row: unknown): void {
    this.changed = true;
    this.puts = appended(this.puts, [key, row] as const);
  }

  remove(key: string): void {
    this.put(key, null);
  }

  send(to: Address, slot: string, message: unknown): void {
    this.changed = true;
    this.sends = appended(this.sends, { to, slot, message });
  }

  isSending(slot: string): boolean {
    return this.outbox.has(slot) || (this.sends?.some((send) => send.slot === slot) ?? false);
  }

  broadcast(kind: string, message: unknown): void {
    this.changed = true;
    this.broadcasts = appended(this.broadcasts, { kind, message });
  }

  emit(event: unknown): void {
    this.changed = true;
    this.events = appended(this.events, event);
  }

  reply(body: unknown): void {
    this.answer = body;
  }

  defer(): void {
    this.deferred = true;
  }
}
