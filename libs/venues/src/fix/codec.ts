import 'reflect-metadata';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { MsgType, READ_FIELDS, type Body, type Inbound, type Outbound } from '@tranche/broker';
import type { FixVenue } from '@tranche/contracts';
import { AsciiEncoder } from 'jspurefix/dist/buffer/ascii/ascii-encoder.js';
import { AsciiParserState } from 'jspurefix/dist/buffer/ascii/ascii-parser-state.js';
import { AsciiParser } from 'jspurefix/dist/buffer/ascii/ascii-parser.js';
import { ElasticBuffer } from 'jspurefix/dist/buffer/elastic-buffer.js';
import type { IJsFixConfig } from 'jspurefix/dist/config/js-fix-config.js';
import { FixDefinitions } from 'jspurefix/dist/dictionary/definition/fix-definitions.js';
import { QuickFixGraphParser } from 'jspurefix/dist/dictionary/parser/quickfix/quick-fix-graph-parser.js';

// jspurefix writes and reads the messages. Its session layer is left out, because that sends a message before storing it.

const BEGIN_STRING = 'FIX.4.4';
const SOH = 1;
/** The width that the encoder leaves for BodyLength. */
const LENGTH_DIGITS = 7;
const MAX_MESSAGE_BYTES = 1 << 20;
const TRANSACTIONS = new Set<string>([MsgType.newOrder, MsgType.cancelRequest]);

const packageRoot = dirname(createRequire(import.meta.url).resolve('tranche-oms/package.json'));
const dictionary = QuickFixGraphParser.parse(readFileSync(join(packageRoot, 'dist', 'FIX44.xml'), 'utf8'));

type Parties = Pick<FixVenue, 'senderCompId' | 'targetCompId'>;

const checksumOf = (bytes: Buffer): string => String(bytes.reduce((sum, byte) => sum + byte, 0) % 256).padStart(3, '0');

export class FixWriter {
  private readonly buffer = new ElasticBuffer();
  private readonly encoder = new AsciiEncoder(this.buffer, dictionary, undefined, SOH, SOH);

  constructor(private readonly parties: Parties) {}

  /** Numbers stay text throughout, so no price passes through a double. */
  write({ type, sequence, body, possibleDuplicate, expiresInMs }: Outbound, secrets: Body, now: Date): Buffer {
    const { encoder, buffer, parties } = this;
    const header = {
      BeginString: BEGIN_STRING,
      BodyLength: 10 ** LENGTH_DIGITS - 1,
      MsgType: type,
      SenderCompID: parties.senderCompId,
      TargetCompID: parties.targetCompId,
      MsgSeqNum: sequence,
      SendingTime: now,
      ...(possibleDuplicate && { PossDupFlag: true, OrigSendingTime: now }),
    };
    const added = {
      ...(type === MsgType.logon && secrets),
      ...(TRANSACTIONS.has(type) && { TransactTime: now }),
      ...(expiresInMs !== undefined && { ExpireTime: new Date(now.getTime() + expiresInMs) }),
    };
    encoder.reset();
    encoder.encode(header, 'StandardHeader');
    encoder.encode({ ...body, ...added }, dictionary.message.get(type)!.name);
    buffer.patchPaddedNumberAtPos(encoder.bodyLengthPos, buffer.getPos() - encoder.msgTypePos, LENGTH_DIGITS);
    encoder.encode({ CheckSum: checksumOf(buffer.slice()) }, 'StandardTrailer');
    return buffer.copy();
  }
}

/** Turns a byte stream into messages. What it throws never quotes the stream, which may hold a credential. */
export class FixReader {
  private readonly buffer = new ElasticBuffer();
  private readonly state = new AsciiParserState(this.buffer);
  private readonly parser: AsciiParser;
  private read: (Inbound | string)[] = [];

  constructor(private readonly parties: Parties) {
    // With no messages defined, the parser takes a broker's own tags and groups in any order.
    const definitions = new FixDefinitions(dictionary.source, dictionary.version);
    const sessionContainer = { resolve: (wanted: unknown) => (wanted === AsciiParserState ? this.state : undefined) };
    const config = { definitions, sessionContainer, delimiter: SOH, logDelimiter: SOH };
    this.parser = new AsciiParser(config as unknown as IJsFixConfig, null, this.buffer);
    this.parser.on('decoded', () => this.read.push(this.decoded()));
  }

  /** Gives the messages that a chunk completes, and in place of a bad one, what is wrong with it. */
  push(chunk: Buffer): (Inbound | string)[] {
    this.read = [];
    try {
      this.parser.parseBuffer(chunk);
      if (this.buffer.getPos() > MAX_MESSAGE_BYTES) this.read.push('a message of over 1 MiB');
    } catch {
      this.read.push('something that is not FIX');
    }
    return this.read;
  }

  private decoded(): Inbound | string {
    const { buffer, state, parties } = this;
    const places = state.locations.tagPos.slice(0, state.locations.nextTagPos);
    const value = (name: string): string | undefined => {
      const { tag } = dictionary.simple.get(name)!;
      const place = places.find((it) => it.tag === tag);
      return place && buffer.getBuffer(place.start, place.start + place.len).toString();
    };
    const bodyEnd = places.at(-1)!.start - '10='.length;
    if (value('CheckSum') !== checksumOf(buffer.getBuffer(0, bodyEnd))) return 'a message with a wrong checksum';
    if (state.checksumExpectedPos + 1 !== bodyEnd) return 'a message with a wrong length';
    if (value('BeginString') !== BEGIN_STRING) return `a message that is not ${BEGIN_STRING}`;
    if (value('SenderCompID') !== parties.targetCompId || value('TargetCompID') !== parties.senderCompId)
      return 'a message with other CompIDs than senderCompId and targetCompId';
    const sequence = Number(value('MsgSeqNum'));
    if (!Number.isSafeInteger(sequence)) return 'a message with no MsgSeqNum';
    const fields = READ_FIELDS.map((name) => [name, value(name)] as const).filter(([, text]) => text);
    return { type: state.msgType!, sequence, fields: Object.fromEntries(fields) };
  }
}
