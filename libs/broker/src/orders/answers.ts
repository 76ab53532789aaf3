import { Decimal, instrumentKey, type ChildStatus, type FixVenue } from '@tranche/contracts';
import { MsgType, type Fields, type Inbound } from '../fix';
import type { BrokerStep, ChildRow } from '../stored';
import type { Desk, Dispatcher } from './dispatcher';
import { childIdIn, isGoodTillDate } from './requests';
import { Booking } from './trades';

const ExecType = { rejected: '8', trade: 'F', correct: 'G', bust: 'H', status: 'I' } as const;
const TRADE_NEWS = new Set<string | undefined>([ExecType.trade, ExecType.correct, ExecType.bust]);
const UNKNOWN_ORDER = { OrdRejReason: '5', CxlRejReason: '1' } as const;

/** By OrdStatus. */
const CLOSED = new Map<string | undefined, ChildStatus>([
  ['2', 'filled'],
  ['4', 'cancelled'],
  ['8', 'rejected'],
  ['C', 'expired'],
]);
const DONE_FOR_DAY = '3';

/** Reads what the broker says about children. */
export class Answers {
  constructor(
    private readonly desk: Desk,
    private readonly dispatcher: Dispatcher,
  ) {}

  take({ type, fields }: Inbound, step: BrokerStep): void {
    if (type === MsgType.reject || type === MsgType.businessReject) return this.takeReject(fields, step);
    if (type !== MsgType.executionReport && type !== MsgType.cancelReject) return;
    const row = this.desk.children.get(childIdIn(fields));
    if (!row?.sent) return this.takeStray(fields, step);
    const answered = { ...row, askedAt: undefined };
    if (type === MsgType.cancelReject) this.takeCancelReject(answered, fields, step);
    else if (deniesOrder(fields)) this.takeDenial(answered, step);
    else this.takeReport(answered, fields, step);
  }

  private takeReport(row: ChildRow, fields: Fields, step: BrokerStep): void {
    const { children, reporter, instruments } = this.desk;
    const { ExecType: kind, Text } = fields;
    // The totals in the reject of a duplicate id are another order's.
    if (kind === ExecType.rejected && row.arrival !== 'known') return this.reject(row, Text, step);
    const booking = new Booking(row, fields, instruments.get(instrumentKey(row.child))!, children, step);
    if (!booking.isReadable) return this.dispatcher.doubt(row, 'got a report with no CumQty', step);
    if (TRADE_NEWS.has(kind) && booking.isRepeat) return;
    const isRevision = kind === ExecType.bust || kind === ExecType.correct;
    if (isRevision) booking.revise(kind === ExecType.bust);
    else if (kind === ExecType.trade) booking.trade();
    else booking.catchUp();
    this.raiseAlerts(row, booking, kind, step);

    const stated = statusIn(row, fields, this.desk.settings);
    // Only a bust or a correction brings a closed child back. Any other such report is an old one.
    const status = row.status === 'working' || isRevision ? stated : row.status;
    const { totals, fills, cumulative } = booking;
    const next = {
      ...row,
      status,
      totals,
      cumulative: cumulative.toFixed(),
      arrival: 'known',
      inDoubt: undefined,
    } as const;
    const isEnded = status !== 'working' && status !== 'filled';
    if (row.report && status === row.status && fills.length === 0) children.put(next, step);
    else reporter.tell(next, { fills, reason: isEnded ? (row.ending?.reason ?? Text) : undefined }, step);
    if (status === 'working' && row.status !== 'working')
      this.dispatcher.cancel(children.get(row.child.id)!, 'cancelled', undefined, step);
  }

  private raiseAlerts(row: ChildRow, booking: Booking, kind: string | undefined, step: BrokerStep): void {
    const alert = (code: string, text: string): void => this.desk.reporter.alert(code, text, row, step);
    const { filledQuantity } = booking.totals;
    const now = `it has now filled ${filledQuantity} of ${row.child.quantity}`;
    if (kind === ExecType.bust) alert('trade_busted', `had a trade busted: ${now}`);
    else if (kind === ExecType.correct) alert('trade_corrected', `had a trade corrected: ${now}`);
    else if (booking.fills.length > 0 && row.status !== 'working') alert('late_fill', `traded after it closed: ${now}`);
    if (booking.unreported.gt(0))
      alert('fills_missed', `filled ${booking.unreported} that no trade report showed: ${now}`);
    if (kind === ExecType.status && booking.isShort)
      alert('fills_differ', `has filled less by the broker's count: ${now}`);
    if (booking.fills.length > 0 && new Decimal(filledQuantity).gt(row.child.quantity))
      alert('overfill', `is overfilled: ${now}`);
  }

  /** A cancel reject has no totals, so it closes nothing. */
  private takeCancelReject(row: ChildRow, fields: Fields, step: BrokerStep): void {
    if (row.status !== 'working') return;
    const { children, reporter } = this.desk;
    const isKnown = fields.CxlRejReason !== UNKNOWN_ORDER.CxlRejReason;
    if (isKnown) reporter.tell(row, { reason: `cancel rejected: ${fields.Text ?? 'no reason given'}` }, step);
    this.dispatcher.ask(isKnown ? children.get(row.child.id)! : row, 'status', step);
  }

  /** A broker may not know an order because it has forgotten it, so its word alone proves nothing. */
  private takeDenial(row: ChildRow, step: BrokerStep): void {
    if (row.status !== 'working') return;
    if (row.arrival === 'skipped')
      this.desk.reporter.close(row, 'cancelled', 'it was lost on its way to the broker', step);
    else this.dispatcher.doubt(row, 'is unknown to the broker', step);
  }

  private takeReject(fields: Fields, step: BrokerStep): void {
    const { children, reporter, session } = this.desk;
    const { RefSeqNum, RefMsgType, Text } = fields;
    const isRefused = ({ sent, arrival, child }: ChildRow): boolean =>
      sent?.[0] === session.sequences.series &&
      arrival !== 'known' &&
      (sent[1] === Number(RefSeqNum) || (RefMsgType === MsgType.newOrder && child.id === childIdIn(fields)));
    const row = children.allWorking().find(isRefused);
    if (row) return this.reject(row, Text, step);
    const text = `the broker refused message ${RefSeqNum ?? '?'} of type ${RefMsgType ?? '?'}: ${Text ?? 'no reason given'}`;
    reporter.alert('message_rejected', text, undefined, step);
  }

  private reject(row: ChildRow, text: string | undefined, step: BrokerStep): void {
    if (row.status === 'working') this.desk.reporter.close(row, 'rejected', text ?? 'rejected by the broker', step);
  }

  private takeStray(
    { ExecType: kind, ClOrdID = '?', ExecID = '?', LastQty = '?', LastPx = '?' }: Fields,
    step: BrokerStep,
  ): void {
    if (!TRADE_NEWS.has(kind)) return;
    const text = `execution ${ExecID} (ExecType ${kind}, ${LastQty} at ${LastPx}) is for the unknown order ${ClOrdID}, and is not in any position`;
    this.desk.reporter.alert('unknown_execution', text, undefined, step);
  }
}

function deniesOrder({ ExecType: kind, OrdStatus, OrdRejReason }: Fields): boolean {
  return (
    CLOSED.get(OrdStatus) === 'rejected' && (kind === ExecType.status || OrdRejReason === UNKNOWN_ORDER.OrdRejReason)
  );
}

function statusIn({ ending, child }: ChildRow, { OrdStatus }: Fields, settings: FixVenue): ChildStatus {
  // A good-till-date order that is done for the day comes back the next morning.
  if (OrdStatus === DONE_FOR_DAY) return isGoodTillDate(child, settings) ? 'working' : 'expired';
  const status = CLOSED.get(OrdStatus) ?? 'working';
  return status === 'cancelled' && ending ? ending.status : status;
}
