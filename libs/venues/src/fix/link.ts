import { connect, isIP, type Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';
import type { Inbound, LinkMessage, Output } from '@tranche/broker';
import { MILLISECOND, type FixVenue } from '@tranche/contracts';
import { FixReader, FixWriter } from './codec';
import { withoutSecrets, type Credentials } from './credentials';

const CONNECT_MS = 10_000;
/** For a logout to leave before the socket is torn down. */
const CLOSE_MS = 1_000;
/** In heartbeat intervals: when a silent broker gets a test request, and when it is given up. */
const SILENT_AFTER = 1.2;
const DEAD_AFTER = 2.4;
const MAX_TEXT_LENGTH = 500;

export interface LinkEvents {
  tell(message: LinkMessage): void;
  whenStored(then: () => void): void;
  closed(reason: string): void;
}

/** One socket to the broker, with its heartbeat timers. It decides nothing, and writes only what it is handed. */
export class Link {
  private readonly socket: Socket;
  private readonly reader: FixReader;
  private readonly writer: FixWriter;
  private timers: Partial<Record<'idle' | 'silent' | 'dead', NodeJS.Timeout>>;
  private reason: string | undefined;

  constructor(
    readonly id: number,
    private readonly settings: FixVenue,
    private readonly credentials: Credentials,
    private readonly events: LinkEvents,
  ) {
    const { host, port, tls } = settings;
    this.reader = new FixReader(settings);
    this.writer = new FixWriter(settings);
    const servername = isIP(host) ? undefined : host;
    this.socket = tls
      ? connectTls({ host, port, servername, ...credentials.tls, rejectUnauthorized: true })
      : connect({ host, port });
    this.timers = { dead: setTimeout(() => this.destroy(`${host}:${port} did not take the connection`), CONNECT_MS) };
    this.socket
      .setNoDelay()
      .once(tls ? 'secureConnect' : 'connect', () => this.begin())
      .on('data', (chunk: Buffer) => this.read(chunk))
      .on(
        'error',
        (error: NodeJS.ErrnoException) => (this.reason ??= `${host}:${port}: ${error.message || error.code}`),
      )
      .once('close', () => {
        Object.values(this.timers).forEach(clearTimeout);
        events.closed(this.reason ?? 'the broker closed the connection');
      });
  }

  write({ messages, hangUp }: Output): void {
    const { socket, credentials } = this;
    if (!socket.writable) return;
    const secrets = { Username: credentials.username, Password: credentials.password };
    socket.write(Buffer.concat(messages.map((message) => this.writer.write(message, secrets, new Date()))));
    this.timers.idle?.refresh();
    if (hangUp !== undefined) this.end(hangUp);
  }

  /** Lets what has been written leave first. */
  end(reason: string): void {
    this.reason ??= reason;
    this.socket.end();
    setTimeout(() => this.socket.destroy(), CLOSE_MS).unref();
  }

  private destroy(reason: string): void {
    this.reason ??= reason;
    this.socket.destroy();
  }

  private begin(): void {
    const { events } = this;
    const intervalMs = 1_000 * this.settings.heartbeatSeconds;
    clearTimeout(this.timers.dead);
    this.timers = {
      idle: setTimeout(() => events.tell({ type: 'idle' }), intervalMs),
      silent: setTimeout(() => events.tell({ type: 'silent' }), SILENT_AFTER * intervalMs),
      dead: setTimeout(() => this.destroy('the broker has gone silent'), DEAD_AFTER * intervalMs),
    };
    events.tell({ type: 'connected', link: this.id, wallTime: Date.now() * MILLISECOND });
  }

  private read(chunk: Buffer): void {
    const { socket, events } = this;
    this.timers.silent?.refresh();
    this.timers.dead?.refresh();
    for (const message of this.reader.push(chunk)) {
      // The next logon finds the gap, and the broker sends the message again.
      if (typeof message === 'string') return this.destroy(`the broker sent ${message}`);
      events.tell({ type: 'received', message: this.fitToStore(message) });
    }
    // A broker that sends faster than the journal stores is held back by TCP.
    socket.pause();
    events.whenStored(() => socket.resume());
  }

  private fitToStore(message: Inbound): Inbound {
    const { Text } = message.fields;
    if (Text === undefined) return message;
    const text = withoutSecrets(Text, this.credentials).slice(0, MAX_TEXT_LENGTH);
    return { ...message, fields: { ...message.fields, Text: text } };
  }
}
