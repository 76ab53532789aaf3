import type { JetStreamClient, JetStreamManager, StoredMsg } from '@nats-io/jetstream';
import { deadline, headers, type MsgHdrs } from '@nats-io/transport-node';
import {
  CONFLICT,
  type Conflict,
  type Journal,
  type JournalRecord,
  type Position,
  type StoredRecord,
} from '@tranche/runtime';
import { asConflict } from './conditional';
import { JOURNAL_STREAM, journalSubject } from './names';

/** Half of what NATS takes by default. */
const PIECE_BYTES = 512 * 1024;
const READ_BATCH = { batch: 1_024, max_bytes: 4 * 1024 * 1024 };
const READ_TIMEOUT_MS = 3_000;

/** On every piece of a record but its last: the position of the record before. */
const UNFINISHED_HEADER = 'Tranche-Unfinished-After';
/** On the last piece: the sequences of the others. */
const PIECES_HEADER = 'Tranche-Pieces';

function header(name: string, value: string): MsgHdrs {
  const all = headers();
  all.set(name, value);
  return all;
}

/**
 * A shard's records are the messages of its subject, and a position is a stream sequence. A record too large for one
 * message goes in pieces, each fenced, and counts only once its last piece is stored.
 */
export class JetStreamJournal implements Journal {
  constructor(
    private readonly client: JetStreamClient,
    private readonly manager: JetStreamManager,
  ) {}

  async end(shard: string): Promise<{ lastRecord: Position; expected: Position }> {
    const last = await this.manager.streams.getMessage(JOURNAL_STREAM, { last_by_subj: journalSubject(shard) });
    const expected = last?.seq ?? 0;
    return { lastRecord: Number(last?.header.get(UNFINISHED_HEADER) || expected), expected };
  }

  async append(shard: string, record: JournalRecord, expected: Position): Promise<Position | Conflict> {
    const bytes = Buffer.from(JSON.stringify(record));
    const pieces: Position[] = [];
    for (let start = 0; ; start += PIECE_BYTES) {
      const isLast = start + PIECE_BYTES >= bytes.length;
      const link = pieces.length > 0 ? header(PIECES_HEADER, pieces.join(',')) : undefined;
      const stored = await this.client
        .publish(journalSubject(shard), bytes.subarray(start, start + PIECE_BYTES), {
          headers: isLast ? link : header(UNFINISHED_HEADER, String(record.after)),
          expect: { lastSubjectSequence: pieces.at(-1) ?? expected },
        })
        .catch(asConflict);
      if (stored === CONFLICT) return CONFLICT;
      if (isLast) return stored.seq;
      pieces.push(stored.seq);
    }
  }

  /** Any replica may answer, and one that lags gives too few records. Callers check where the records end. */
  async *read(shard: string, after: Position, through: Position): AsyncIterable<StoredRecord> {
    for (let last = after; last < through;) {
      const messages = await deadline(this.readBatch(shard, last + 1), READ_TIMEOUT_MS);
      if (messages.length === 0) return;
      for (const message of messages) {
        last = message.seq;
        const record = last <= through ? await this.recordEndingIn(message) : undefined;
        if (record) yield { position: last, record };
      }
    }
  }

  async readAt(shard: string, position: Position): Promise<JournalRecord | undefined> {
    const message = await this.messageAt(position);
    return message?.subject === journalSubject(shard) ? this.recordEndingIn(message) : undefined;
  }

  private async readBatch(shard: string, seq: number): Promise<StoredMsg[]> {
    const messages: StoredMsg[] = [];
    const batch = await this.manager.direct.getBatch(JOURNAL_STREAM, {
      ...READ_BATCH,
      seq,
      next_by_subj: journalSubject(shard),
    });
    for await (const message of batch) messages.push(message);
    return messages;
  }

  private messageAt(seq: number): Promise<StoredMsg | null> {
    return this.manager.streams.getMessage(JOURNAL_STREAM, { seq });
  }

  private async recordEndingIn(message: StoredMsg): Promise<JournalRecord | undefined> {
    if (message.header.has(UNFINISHED_HEADER)) return undefined;
    if (!message.header.has(PIECES_HEADER)) return message.json<JournalRecord>();
    const parts: Uint8Array[] = [];
    for (const seq of message.header.get(PIECES_HEADER).split(',')) {
      const piece = await this.messageAt(Number(seq));
      if (piece === null) return undefined;
      parts.push(piece.data);
    }
    return JSON.parse(Buffer.concat([...parts, message.data]).toString()) as JournalRecord;
  }
}
