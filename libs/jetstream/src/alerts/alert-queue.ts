import { AckPolicy, DeliverPolicy, type Consumer, type JetStreamManager, type JsMsg } from '@nats-io/jetstream';
import { nanos } from '@nats-io/transport-node';
import type { Alert } from '@tranche/engine';
import { ALERTS_STREAM, alertSubject } from '../names';
import { storedValue } from './alert-stream';

/** Alerts that a killed node was holding go to another after this. */
const ACK_WAIT_MS = 5_000;
const HOLD_EVERY_MS = 1_000;
/** The shortest wait that the client allows. */
const PULL_MS = 1_000;

/** The alerts that one endpoint has not had yet. Its place in the stream is stored, and shared by all nodes. */
export class AlertQueue {
  /** A queue that is new begins with the next alert. */
  static async open(manager: JetStreamManager, name: string, batchSize: number): Promise<AlertQueue> {
    const info = await manager.consumers.add(ALERTS_STREAM, {
      durable_name: name,
      filter_subject: alertSubject('*'),
      deliver_policy: DeliverPolicy.New,
      ack_policy: AckPolicy.Explicit,
      ack_wait: nanos(ACK_WAIT_MS),
      max_ack_pending: batchSize,
    });
    return new AlertQueue(manager.jetstream().consumers.getConsumerFromInfo(info), batchSize);
  }

  private constructor(
    private readonly consumer: Consumer,
    private readonly batchSize: number,
  ) {}

  /** Waits a moment for alerts, and hands them to `send`. They leave the queue only if that resolves. */
  async take(send: (alerts: readonly Alert[]) => Promise<void>): Promise<void> {
    const first = await this.consumer.next({ expires: PULL_MS });
    if (!first) return;
    const messages: JsMsg[] = [first];
    const holding = setInterval(() => messages.forEach((message) => message.working()), HOLD_EVERY_MS);
    try {
      const more = first.redelivered ? this.batchSize - 1 : Math.min(first.info.pending, this.batchSize - 1);
      if (more > 0)
        for await (const message of await this.consumer.fetch({ max_messages: more, expires: PULL_MS }))
          messages.push(message);
      await send(messages.sort((a, b) => a.seq - b.seq).map((message) => storedValue<Alert>(message)));
      await Promise.all(messages.map((message) => message.ackAck()));
    } finally {
      clearInterval(holding);
    }
  }
}
