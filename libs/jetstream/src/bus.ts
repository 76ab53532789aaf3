import { headers, RequestError, type Msg, type MsgHdrs, type NatsConnection } from '@nats-io/transport-node';
import { NoListener, type Bus, type Cancel, type Log } from '@tranche/runtime';
import { INTERNAL_PREFIX } from './names';

/** A message with a tape travels as the tape's own bytes, and its other fields as JSON in this header. */
const FIELDS_HEADER = 'Tranche-Fields';

function encode(message: unknown): { data: Uint8Array; headers?: MsgHdrs } {
  const { tape, ...fields } = message as { tape?: unknown };
  if (!(tape instanceof Float64Array)) return { data: Buffer.from(JSON.stringify(message)) };
  const all = headers();
  all.set(FIELDS_HEADER, JSON.stringify(fields));
  return { data: new Uint8Array(tape.buffer, tape.byteOffset, tape.byteLength), headers: all };
}

function decode(message: Msg): unknown {
  const fields = message.headers?.get(FIELDS_HEADER);
  if (!fields) return message.json();
  // The copy also aligns the bytes, which a Float64Array needs.
  return { ...(JSON.parse(fields) as object), tape: new Float64Array(new Uint8Array(message.data).buffer) };
}

const subjectOf = (topic: string): string => `${INTERNAL_PREFIX}.${topic}`;

export class NatsBus implements Bus {
  constructor(
    private readonly connection: NatsConnection,
    private readonly log: Log,
  ) {}

  publish(topic: string, message: unknown): boolean {
    const { data, ...options } = encode(message);
    if (data.length > (this.connection.info?.max_payload ?? Infinity)) return false;
    if (this.isOpen) this.connection.publish(subjectOf(topic), data, options);
    return true;
  }

  async request<Answer>(topic: string, message: unknown, timeoutMs: number): Promise<Answer> {
    const { data, ...options } = encode(message);
    try {
      const answer = await this.connection.request(subjectOf(topic), data, {
        ...options,
        timeout: Math.ceil(timeoutMs),
      });
      return answer.json<Answer>();
    } catch (error) {
      throw error instanceof RequestError && error.isNoResponders() ? new NoListener(topic) : error;
    }
  }

  subscribe<Message>(topic: string, handle: (message: Message, respond: (answer: unknown) => void) => void): Cancel {
    const subscription = this.connection.subscribe(subjectOf(topic), {
      callback: (error, message) => {
        this.guarded(topic, () => {
          if (error) throw error;
          handle(decode(message) as Message, (answer) =>
            this.guarded(topic, () => message.respond(JSON.stringify(answer))),
          );
        });
      },
    });
    return () => subscription.unsubscribe();
  }

  private get isOpen(): boolean {
    return !this.connection.isClosed() && !this.connection.isDraining();
  }

  /** One bad message must not end the connection's reader. */
  private guarded(topic: string, work: () => unknown): void {
    try {
      work();
    } catch (error) {
      if (this.isOpen) this.log.error({ err: error, topic }, 'dropped an internal message');
    }
  }
}
