import { ANY_LINK, type LinkMessage, type Output } from '@tranche/broker';
import { messageOf, type FixVenue } from '@tranche/contracts';
import type { BrokerConnection, BrokerSeat } from '@tranche/engine';
import { readCredentials } from './credentials';
import { Link } from './link';

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 30_000;

export function openFixConnection(settings: FixVenue, seat: BrokerSeat, env = process.env): BrokerConnection {
  return new FixConnection(settings, seat, env);
}

/** Keeps a socket open to one broker until it is closed. */
class FixConnection implements BrokerConnection {
  private link: Link | undefined;
  private links = ANY_LINK;
  private failures = 0;
  private isReady = false;
  private isClosed = false;
  private retry: NodeJS.Timeout | undefined;

  constructor(
    private readonly settings: FixVenue,
    private readonly seat: BrokerSeat,
    private readonly env: NodeJS.ProcessEnv,
  ) {
    this.connect();
  }

  /** What was meant for an earlier socket is dropped: the broker asks for it, and gets a gap fill. */
  write(output: Output): void {
    if (!this.link || (output.link !== this.link.id && output.link !== ANY_LINK)) return;
    this.link.write(output);
    if (!output.isReady || this.isReady) return;
    this.isReady = true;
    this.failures = 0;
    this.seat.log.info({ venue: this.settings.venue }, 'the FIX session is up');
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.retry);
    this.link?.end('the shard has moved');
  }

  private connect(): void {
    const { settings, seat } = this;
    const events = {
      tell: (message: LinkMessage) => this.isClosed || seat.tell(message),
      whenStored: seat.whenStored,
      closed: (reason: string) => this.lost(reason),
    };
    try {
      // Read at each attempt, so that a file can be renewed under a running node.
      this.link = new Link(++this.links, settings, readCredentials(settings.venue, this.env), events);
    } catch (error) {
      this.lost(messageOf(error));
    }
  }

  private lost(reason: string): void {
    this.link = undefined;
    this.isReady = false;
    if (this.isClosed) return;
    const retryMs = Math.min(FIRST_RETRY_MS * 2 ** this.failures++, LAST_RETRY_MS);
    this.seat.log.warn({ venue: this.settings.venue, reason, retryMs }, 'the FIX session is down');
    this.seat.tell({ type: 'disconnected', reason });
    this.retry = setTimeout(() => this.connect(), retryMs);
  }
}
