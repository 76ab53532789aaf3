import type { Address, Step } from '../actor';
import type { Letter } from '../records';

export interface Outgoing {
  readonly to: Address;
  readonly slot: string;
  readonly message: unknown;
}

/** What one step asks for. Most market ticks ask for nothing, so nothing is allocated until it is needed. */
export class Effects implements Step {
  changed = false;
  state: unknown;
  rows: Map<string, unknown> | undefined;
  sends: Outgoing[] | undefined;
  broadcasts: { kind: string; message: unknown }[] | undefined;
  events: unknown[] | undefined;
  answer: unknown;
  deferred = false;

  constructor(
    readonly time: number,
    private readonly outbox: ReadonlyMap<string, Letter>,
  ) {}

  save(state: unknown): void {
    this.changed = true;
    this.state = state;
  }

  put(key: string, row: unknown): void {
    this.changed = true;
    (this.rows ??= new Map()).set(key, row);
  }

  remove(key: string): void {
    this.put(key, null);
  }

  send(to: Address, slot: string, message: unknown): void {
    this.changed = true;
    (this.sends ??= []).push({ to, slot, message });
  }

  isSending(slot: string): boolean {
    return this.outbox.has(slot) || (this.sends?.some((send) => send.slot === slot) ?? false);
  }

  broadcast(kind: string, message: unknown): void {
    this.changed = true;
    (this.broadcasts ??= []).push({ kind, message });
  }

  emit(event: unknown): void {
    this.changed = true;
    (this.events ??= []).push(event);
  }

  reply(body: unknown): void {
    this.answer = body;
  }

  defer(): void {
    this.deferred = true;
  }
}
