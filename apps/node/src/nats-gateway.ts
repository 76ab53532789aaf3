import type { Msg, NatsConnection, Subscription } from '@nats-io/transport-node';
import {
  INPUT_OPERATIONS,
  MAX_REQUEST_BYTES,
  maxRequestBytes,
  messageOf,
  refusal,
  requestSubject,
  type Refusal,
  type Reply,
} from '@tranche/contracts';
import type { Operation } from '@tranche/engine';

const QUEUE = 'tranche';
/** Answering on one of these would let a client have a node write to the store, or publish an event, in its stead. */
const OWN_SUBJECTS = /^(\$|_TRANCHE\.|tranche\.)/;
/** Well below the backlog at which NATS starts to drop a subscriber's messages. */
const MAX_IN_FLIGHT = 20_000;
const DRAIN_POLL_MS = 10;

export type Operations = Readonly<Record<string, Operation>>;

/** Answers users' requests. Nodes share the subjects as a queue group, so any one of them gets each request. */
export class NatsGateway {
  private inFlight = 0;
  private readonly subscriptions: Subscription[];

  constructor(
    connection: NatsConnection,
    operations: Operations,
    /** Sees each request that is refused before its operation runs. */
    private readonly onTurnedAway: (name: string, reply: Refusal) => void,
  ) {
    this.subscriptions = Object.entries(operations).map(([name, operation]) =>
      connection.subscribe(requestSubject(name), {
        queue: QUEUE,
        callback: (error, message) => {
          if (error) return;
          if (message.reply ? !OWN_SUBJECTS.test(message.reply) : INPUT_OPERATIONS.has(name))
            this.take(message, name, operation);
        },
      }),
    );
  }

  /** Takes no more requests. Those on their way to this node are still answered. */
  async stopTaking(): Promise<void> {
    await Promise.all(this.subscriptions.map((subscription) => subscription.drain()));
  }

  async answered(): Promise<void> {
    while (this.inFlight > 0) await new Promise((resolve) => setTimeout(resolve, DRAIN_POLL_MS));
  }

  private take(message: Msg, name: string, operation: Operation): void {
    const request =
      this.inFlight < MAX_IN_FLIGHT
        ? bodyOf(message, name)
        : refusal('overloaded', 'too many requests are waiting; nothing was done');
    if (!request.ok) {
      this.onTurnedAway(name, request);
      return respond(message, request);
    }
    const weight = Math.ceil((message.data.length + 1) / MAX_REQUEST_BYTES);
    this.inFlight += weight;
    void operation(request.body).then((reply) => {
      this.inFlight -= weight;
      respond(message, reply);
    });
  }
}

function bodyOf(message: Msg, name: string): Reply<{ body: unknown }> {
  const { length } = message.data;
  const limit = maxRequestBytes(name);
  if (length > limit) {
    return refusal('invalid_request', `the request has ${length} bytes, and the limit is ${limit}`);
  }
  if (name === 'monitor.fix') {
    const log = Buffer.from(message.data).toString('latin1');
    const requestId = message.headers?.get('Nats-Msg-Id') || undefined;
    if (!/^\s*\{/.test(log)) return { ok: true, body: { log, encoding: 'latin1', requestId } };
  }
  try {
    return { ok: true, body: length === 0 ? {} : message.json() };
  } catch (error) {
    return refusal('invalid_request', `the request is not JSON: ${messageOf(error)}`);
  }
}

function respond(message: Msg, reply: Reply<object>): void {
  try {
    message.respond(Buffer.from(JSON.stringify(reply)));
  } catch (error) {
    const isTooLarge = messageOf(error).includes('max_payload');
    // Anything else means that the connection has closed, and the client's own timeout tells it so.
    if (isTooLarge)
      respond(message, refusal('invalid_request', 'the reply is too large: ask for a smaller page', 'limit'));
  }
}
