import type { NatsConnection } from '@nats-io/transport-node';
import { eventSubject, EventField, EventKind, ORDER_KIND, type Instrument, type Tape } from '@tranche/contracts';
import { bookEvent, publicEvent, type PublicEvent, type StoredSteps } from '@tranche/engine';
import type { AlertNews } from '@tranche/jetstream';
import type { OrderState } from '@tranche/orders';
import { kindOf, type Address } from '@tranche/runtime';

function subjectOf(event: Exclude<PublicEvent, { type: 'alert' }>): string {
  return eventSubject(event.type, event.type === 'child' ? event.child.parentId : event.parentId);
}

/** Tells subscribers what has been stored. These are plain NATS messages: whoever misses one reads the order again. */
export class EventPublisher {
  constructor(private readonly connection: NatsConnection) {}

  publishSteps({ record, viewOf }: StoredSteps): void {
    const latest = new Map<Address, OrderState>();
    for (const { actor, state, events } of record.steps) {
      for (const event of events?.map(publicEvent) ?? [])
        if (event.type !== 'alert') this.publish(subjectOf(event), event);
      if (state !== undefined && kindOf(actor) === ORDER_KIND) latest.set(actor, state as OrderState);
    }
    for (const state of latest.values()) {
      const order = viewOf(state);
      if (order) this.publish(eventSubject('order', order.id), { type: 'order', order });
    }
  }

  /** Called once the stream of alerts has it, so that whoever hears of an alert can acknowledge it. */
  publishAlert(news: AlertNews): void {
    this.publish(eventSubject(news.type), news);
  }

  /** Publishes the last book of each instrument on a tape. */
  publishBooks(tape: Tape, instruments: readonly Instrument[]): void {
    const latest = new Map<number, number>();
    for (let offset = 0; offset < tape.length; offset += tape[offset]!) {
      if (tape[offset + EventField.kind] === EventKind.book) latest.set(tape[offset + EventField.instrument]!, offset);
    }
    for (const [index, offset] of latest) {
      const book = bookEvent(tape, offset, instruments[index]!);
      this.publish(eventSubject('book', book.venue, book.symbol), book);
    }
  }

  private publish(subject: string, event: object): void {
    if (!this.connection.isClosed()) this.connection.publish(subject, Buffer.from(JSON.stringify(event)));
  }
}
