import type { FixVenue } from '@tranche/contracts';
import { MsgType, type Body, type Inbound, type LinkMessage, type Outbound, type Output, type Request } from '../fix';
import { isResetDue, type Place, type Sequences } from './sequences';

/** What the session tells the orders above it. */
export interface Application {
  take(message: Inbound): void;
  /** The broker asked for our messages from here on, and was told to skip them. */
  skippedFrom(place: Place): void;
  /** Both sides have caught up. Earlier requests may have been lost. */
  ready(): void;
}

/** `syncing` lasts until a test request comes back, which proves that neither side is missing a message. */
type Phase = 'down' | 'loggingOn' | 'syncing' | 'ready';

/**
 * FIX's session layer, with no socket and no clock. It never sends a message twice: a resend request gets a gap fill,
 * since an order that was lost is stale by then, and the application asks afresh for what it still wants.
 */
export class Session {
  private phase: Phase = 'down';
  private link = 0;
  private probe = '';
  /** While the broker resends: the highest number that it has used. */
  private gapThrough = 0;
  private messages: Outbound[] = [];
  private hangUp: string | undefined;

  constructor(
    private readonly settings: FixVenue,
    public sequences: Sequences,
  ) {}

  get isReady(): boolean {
    return this.phase === 'ready';
  }

  receive(input: LinkMessage, application: Application): void {
    if (input.type === 'connected') return this.logOn(input.link, input.wallTime);
    if (this.phase === 'down') return;
    if (input.type === 'received') this.take(input.message, application);
    else if (input.type === 'disconnected') this.phase = 'down';
    else if (this.phase === 'loggingOn') this.close('the logon got no answer');
    else if (input.type === 'leaving') this.logOut('the session is being handed over');
    else if (input.type === 'silent') this.admin(MsgType.testRequest, { TestReqID: 'silent' });
    else if (this.isReady) this.admin(MsgType.heartbeat, {});
    else if (this.gapThrough > 0) this.askForResend();
    else this.sync();
  }

  send(request: Request): Place {
    const { series, nextOut: sequence } = this.sequences;
    this.messages.push({ ...request, sequence });
    this.sequences = { ...this.sequences, nextOut: sequence + 1 };
    return [series, sequence];
  }

  /** What this step has asked of the connection, if anything. */
  takeOutput(): Output | undefined {
    const { link, messages, hangUp, isReady } = this;
    this.messages = [];
    this.hangUp = undefined;
    return messages.length > 0 || hangUp ? { link, messages, hangUp, isReady } : undefined;
  }

  private logOn(link: number, wallTime: number): void {
    const { series, since } = this.sequences;
    const resets = isResetDue(this.settings.resetSequence, since, wallTime);
    if (resets) this.sequences = { nextOut: 1, nextIn: 1, series: series + 1, since: wallTime };
    else if (since === null) this.sequences = { ...this.sequences, since: wallTime };
    this.link = link;
    this.phase = 'loggingOn';
    this.gapThrough = 0;
    const body = { EncryptMethod: 0, HeartBtInt: this.settings.heartbeatSeconds };
    this.admin(MsgType.logon, resets ? { ...body, ResetSeqNumFlag: 'Y' } : body);
  }

  private take(message: Inbound, application: Application): void {
    const { type, sequence, fields } = message;
    if (type === MsgType.logout) return this.takeLogout(message);
    if (this.phase === 'loggingOn' && type !== MsgType.logon) return this.close('the logon got another answer');
    const { nextIn } = this.sequences;
    if (type === MsgType.sequenceReset && fields.GapFillFlag !== 'Y') return this.expect(Number(fields.NewSeqNo));
    if (sequence < nextIn) {
      if (fields.PossDupFlag !== 'Y') this.logOut(`MsgSeqNum too low, expecting ${nextIn} but received ${sequence}`);
      return;
    }
    if (type === MsgType.logon) this.phase = 'syncing';
    // Answered even across a gap, or two sides that both miss messages would wait for each other.
    if (type === MsgType.resendRequest) this.fillGap(Number(fields.BeginSeqNo), application);
    if (sequence > nextIn) return this.noteGap(sequence);

    if (type === MsgType.logon) this.sync();
    else if (type === MsgType.testRequest) this.admin(MsgType.heartbeat, { TestReqID: fields.TestReqID });
    else if (type === MsgType.heartbeat) this.takeHeartbeat(message, application);
    else application.take(message);
    this.expect(Math.max(sequence + 1, type === MsgType.sequenceReset ? Number(fields.NewSeqNo) || 0 : 0));
  }

  private takeHeartbeat({ fields }: Inbound, application: Application): void {
    if (this.phase !== 'syncing' || this.gapThrough > 0 || fields.TestReqID !== this.probe) return;
    this.phase = 'ready';
    // Also tells the connection, which sees only steps that send something.
    this.admin(MsgType.heartbeat, {});
    application.ready();
  }

  private takeLogout({ sequence, fields }: Inbound): void {
    if (sequence === this.sequences.nextIn) this.sequences = { ...this.sequences, nextIn: sequence + 1 };
    if (this.phase !== 'loggingOn') this.admin(MsgType.logout, {});
    this.close(`the broker logged out: ${fields.Text ?? 'no reason given'}`);
  }

  private expect(nextIn: number): void {
    if (!Number.isSafeInteger(nextIn) || nextIn <= this.sequences.nextIn) return;
    this.sequences = { ...this.sequences, nextIn };
    if (this.gapThrough === 0 || nextIn <= this.gapThrough) return;
    this.gapThrough = 0;
    this.sync();
  }

  /** What comes across a gap is dropped: the request is open-ended, so it comes again. */
  private noteGap(sequence: number): void {
    if (this.gapThrough === 0) this.askForResend();
    this.gapThrough = Math.max(this.gapThrough, sequence);
    this.phase = 'syncing';
  }

  private askForResend(): void {
    this.admin(MsgType.resendRequest, { BeginSeqNo: this.sequences.nextIn, EndSeqNo: 0 });
  }

  private fillGap(from: number, application: Application): void {
    const { series, nextOut } = this.sequences;
    if (!(from >= 1 && from < nextOut)) return;
    const body = { GapFillFlag: 'Y', NewSeqNo: nextOut };
    this.messages.push({ type: MsgType.sequenceReset, sequence: from, body, possibleDuplicate: true });
    application.skippedFrom([series, from]);
    this.sync();
  }

  private sync(): void {
    this.phase = 'syncing';
    this.probe = `sync-${this.sequences.nextOut}`;
    this.admin(MsgType.testRequest, { TestReqID: this.probe });
  }

  private logOut(reason: string): void {
    this.admin(MsgType.logout, { Text: reason });
    this.close(reason);
  }

  private close(reason: string): void {
    this.phase = 'down';
    this.hangUp = reason;
  }

  private admin(type: string, body: Body): void {
    this.send({ type, body });
  }
}
