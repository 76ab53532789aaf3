import { jetstream, StorageType, StoreCompression, type JetStreamManager, type StoredMsg } from '@nats-io/jetstream';
import { deadline, type NatsConnection } from '@nats-io/transport-node';
import {
  EVENTS_PREFIX,
  fromIso,
  subjectToken,
  type InstrumentRef,
  type Micros,
  type SeriesEvent,
} from '@tranche/contracts';
import type { SeriesPage, SeriesQuery, SeriesStore } from '@tranche/engine';
import { FORMAT_VERSION, readable, type Versioned } from '@tranche/runtime';
import { SERIES_PREFIX, SERIES_STREAM } from './names';

const TIMEOUT_MS = 2_000;
const SUBJECTS_AT_ONCE = 256;
/** A page stays inside one NATS message, however many columns a user adds. */
const MAX_PAGE_BYTES = 512 * 1024;

const subjectOf = (type: SeriesEvent['type'], { venue, symbol }: InstrumentRef): string =>
  [SERIES_PREFIX, type, subjectToken(venue), subjectToken(symbol)].join('.');

/** Grows along a subject. */
const rankOf = (event: SeriesEvent): string => (event.type === 'signal' ? event.time + event.strategy : event.time);

function eventOf(message: StoredMsg): SeriesEvent {
  const { version, ...event } = readable(message.json<SeriesEvent & Versioned>());
  return event;
}

/** The stream repeats what it stores under `tranche.events.`, so subscribers never hear a write that it refused. */
export async function createSeriesStream(manager: JetStreamManager, replicas: number): Promise<void> {
  await manager.streams.add({
    name: SERIES_STREAM,
    subjects: [`${SERIES_PREFIX}.>`],
    republish: { src: `${SERIES_PREFIX}.>`, dest: `${EVENTS_PREFIX}.>` },
    storage: StorageType.File,
    compression: StoreCompression.S2,
    num_replicas: replicas,
    allow_direct: true,
  });
}

/**
 * One subject for each instrument's bars, and one for its signals. Each write names the message that it follows, so
 * none is stored twice, however long the outage before a repeat and whoever else writes.
 */
export class JetStreamSeries implements SeriesStore {
  private readonly ends = new Map<string, { readonly seq: number; readonly rank: string }>();
  private readonly client: ReturnType<typeof jetstream>;

  constructor(
    connection: NatsConnection,
    private readonly manager: JetStreamManager,
  ) {
    this.client = jetstream(connection, { timeout: TIMEOUT_MS });
  }

  async append(events: readonly SeriesEvent[]): Promise<void> {
    const bySubject = new Map<string, SeriesEvent[]>();
    for (const event of events) {
      const subject = subjectOf(event.type, event);
      (bySubject.get(subject) ?? bySubject.set(subject, []).get(subject)!).push(event);
    }
    const queue = bySubject.entries();
    const work = async (): Promise<void> => {
      for (const [subject, own] of queue) await this.appendTo(subject, own);
    };
    const outcomes = await Promise.allSettled(Array.from({ length: Math.min(SUBJECTS_AT_ONCE, bySubject.size) }, work));
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  }

  async latest(type: SeriesEvent['type'], instrument: InstrumentRef): Promise<SeriesEvent | undefined> {
    const last = await this.lastOn(subjectOf(type, instrument));
    return last ? eventOf(last) : undefined;
  }

  async read(query: SeriesQuery): Promise<SeriesPage> {
    const subject = subjectOf(query.type, query);
    const last = await this.lastOn(subject);
    if (last === null) return { events: [] };
    const start = query.after ? query.after + 1 : await this.seek(subject, query.from, last.seq);
    if (start > last.seq) return { events: [] };
    const messages = await this.readBatch(subject, start, query.limit);
    const events = messages.map(eventOf).filter(({ time }) => fromIso(time) <= query.to);
    const { seq } = messages.at(-1)!;
    return events.length === messages.length && seq < last.seq ? { events, next: seq } : { events };
  }

  private async appendTo(subject: string, events: readonly SeriesEvent[]): Promise<void> {
    let end = this.ends.get(subject);
    // After a failure the end has to be read again.
    this.ends.delete(subject);
    if (end === undefined) {
      const last = await this.lastOn(subject);
      end = { seq: last?.seq ?? 0, rank: last ? rankOf(eventOf(last)) : '' };
    }
    for (const event of events) {
      if (rankOf(event) <= end.rank) continue;
      const body = Buffer.from(JSON.stringify({ ...event, version: FORMAT_VERSION }));
      const { seq } = await this.client.publish(subject, body, { expect: { lastSubjectSequence: end.seq } });
      end = { seq, rank: rankOf(event) };
    }
    this.ends.set(subject, end);
  }

  /** The stream knows its own clock and not the market's, so the first message from a time on is found by halving. */
  private async seek(subject: string, time: Micros, lastSeq: number): Promise<number> {
    let [low, high] = [1, time > 0 ? lastSeq + 1 : 1];
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      const [message] = await this.readBatch(subject, middle, 1);
      if (fromIso(eventOf(message!).time) < time) low = message!.seq + 1;
      else high = middle;
    }
    return low;
  }

  private lastOn(subject: string): Promise<StoredMsg | null> {
    return this.manager.streams.getMessage(SERIES_STREAM, { last_by_subj: subject });
  }

  /** For a place that is known to have a message at or after it. */
  private async readBatch(subject: string, seq: number, batch: number): Promise<StoredMsg[]> {
    const messages: StoredMsg[] = [];
    const request = { seq, next_by_subj: subject, batch, max_bytes: MAX_PAGE_BYTES };
    const collect = async (): Promise<void> => {
      for await (const message of await this.manager.direct.getBatch(SERIES_STREAM, request)) messages.push(message);
    };
    await deadline(collect(), TIMEOUT_MS);
    if (messages.length === 0) throw new Error('the replica that answered is behind');
    return messages;
  }
}
