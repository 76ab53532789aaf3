import {
  Decimal,
  fromIso,
  seconds,
  settingsSchema,
  type ChildOrder,
  type Exposure,
  type VenueMessage,
  type Quote,
  type Trigger,
} from '@tranche/contracts';
import { createOrderKind, parseOrderCommand, viewOf, withAlgorithms } from '@tranche/orders';
import type { OrderCommandName, OrderMessage, OrderReply, OrderState } from '@tranche/orders';
import { expect } from 'vitest';

export const START = '2026-03-02T15:00:00Z';

function deepFreeze<Value>(value: Value): Value {
  if (typeof value === 'object' && value !== null) Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}

/** One order whose venue and portfolio are played by the test, so that any report can come at any time. */
export class Rig {
  time = fromIso(START);
  state: OrderState | undefined;
  saves = 0;
  sent: ((VenueMessage | Exposure) & { slot: string })[] = [];
  events: object[] = [];
  triggers: readonly Trigger[] = [];
  undelivered = new Set<string>();
  grantsAtOnce = true;
  readonly world;
  private quote: Quote | undefined;
  private actor: ReturnType<ReturnType<typeof createOrderKind>['restore']>;
  private requests = 0;
  private versions = 0;

  constructor(algorithms: unknown[] = []) {
    const instruments = [{ venue: 'sim', symbol: 'ABC', tickSize: '0.01', lotSize: '1' }];
    this.world = {
      setup: { ...settingsSchema.parse({ instruments, risk: { maxBookAgeSeconds: 1e6 } }), profiles: [] },
      algorithms: withAlgorithms(algorithms),
      kills: { generation: 0, isEngaged: () => false, isKilled: () => false },
      market: {
        quote: () => this.quote,
        traded: () => undefined,
        hasEnded: () => false,
        watch: (_: string, triggers: readonly Trigger[]) => void (this.triggers = triggers),
      },
    };
    this.actor = this.restart();
    this.book('10', '10.02');
  }

  get view() {
    return viewOf(this.state!, this.world)!;
  }

  get children(): ChildOrder[] {
    return this.messages('child').map(({ child }) => child);
  }

  get finished() {
    return this.actor.finished;
  }

  get deadline() {
    return this.actor.deadline;
  }

  messages<Type extends string>(type: Type) {
    const messages: unknown[] = this.sent.filter((message) => message.type === type);
    return messages as Extract<VenueMessage | Exposure, { type: Type }>[];
  }

  book(bid?: string, ask?: string) {
    if (!bid || !ask) return void (this.quote = undefined);
    this.quote = { time: this.time, bid: new Decimal(bid), ask: new Decimal(ask), mid: Decimal.add(bid, ask).div(2) };
  }

  restart(): Rig['actor'] {
    const stored = this.state && JSON.parse(JSON.stringify(this.state));
    this.triggers = [];
    return (this.actor = createOrderKind(this.world).restore('A', stored, new Map<string, never>()));
  }

  submit(fields: object = {}) {
    const order = { venue: 'sim', symbol: 'ABC', side: 'buy', quantity: 10, durationSeconds: 600 };
    return this.command('submit', { ...order, algo: { type: 'iceberg', clip: 10, timeoutSeconds: 500 }, ...fields });
  }

  /** The reply, or undefined if it was deferred. */
  command(name: OrderCommandName, fields: object = {}): OrderReply | undefined {
    const body = { id: 'A', requestId: `request-${++this.requests}`, ...fields };
    const parsed = parseOrderCommand(name, body, this.world.algorithms);
    if (!parsed.ok) return parsed;
    const reply = this.deliver(parsed.command);
    const ask = this.state?.context.ask;
    if (reply || !ask || !this.grantsAtOnce) return reply;
    this.deliver({ type: 'grant', ask });
    return this.deliver(parsed.command);
  }

  /** A report on the `number`th child, with `filled` in all at its own price. */
  reportOf(number: number, status: string, filled = 0, reason?: string) {
    const { id, price } = this.children.at(number > 0 ? number - 1 : number)!;
    const notional = new Decimal(price).times(filled).toFixed();
    const totals = { filledQuantity: `${filled}`, filledNotional: notional, filledValue: notional };
    const report = { type: 'report', childId: id, version: ++this.versions, time: this.time, status, reason };
    return { ...report, ...totals, makerQuantity: '0', fees: '0', fills: [] } as OrderMessage;
  }

  report(...report: Parameters<Rig['reportOf']>) {
    this.deliver(this.reportOf(...report));
  }

  deliver(message: OrderMessage) {
    return this.step((step) => this.actor.receive(message, step));
  }

  fail(reason: string) {
    this.restart();
    this.step((step) => this.actor.fail(reason, step));
  }

  advance(bySeconds: number) {
    const until = this.time + seconds(bySeconds);
    while (this.deadline <= until) this.sleepThrough(Math.max(0, this.deadline - this.time) / 1e6);
    this.time = until;
  }

  /** An outage: one late wake. */
  sleepThrough(bySeconds: number) {
    this.time += seconds(bySeconds);
    if (this.deadline <= this.time) this.step((step) => this.actor.wake(step));
    if (this.deadline <= this.time) throw new Error('a wake did not move the deadline on');
  }

  private step(run: (step: Parameters<Rig['actor']['wake']>[0]) => void) {
    let reply: OrderReply | undefined;
    run({
      time: this.time,
      save: (state: OrderState) => {
        this.state = deepFreeze(state);
        this.saves++;
      },
      send: (_to: string, slot: string, message: unknown) => this.sent.push({ ...(message as Exposure), slot }),
      isSending: (slot: string) => this.undelivered.has(slot),
      emit: (event: object) => this.events.push(event),
      reply: (body: unknown) => (reply = body as OrderReply),
      put: () => expect.unreachable('an order has no rows'),
      remove: () => expect.unreachable('an order has no rows'),
      broadcast: () => expect.unreachable('an order tells no other order'),
      defer: () => undefined,
    });
    return reply;
  }
}
