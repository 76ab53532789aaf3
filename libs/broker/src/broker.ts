import {
  instrumentKey,
  seconds,
  type FixVenue,
  type Killed,
  type KillView,
  type Micros,
  type Setup,
  type TradingEvent,
  type VenueMessage,
} from '@tranche/contracts';
import { RateBackstop } from '@tranche/matching';
import type { Actor, LastRestore } from '@tranche/runtime';
import { ANY_LINK, type LinkMessage } from './fix';
import { Answers } from './orders/answers';
import { Children } from './orders/children';
import { Dispatcher, type Desk } from './orders/dispatcher';
import { Reporter } from './orders/reporter';
import { UnseenChildren } from './orders/unseen';
import { UNUSED_SEQUENCES } from './session/sequences';
import { Session } from './session/session';
import type { BrokerRow, BrokerState, BrokerStep } from './stored';

export interface BrokerContext {
  readonly setup: Pick<Setup, 'instruments' | 'risk'>;
  readonly kills: KillView;
  readonly lastRestore?: LastRestore;
}

export type BrokerMessage = VenueMessage | Killed | LinkMessage;

const UNUSED: BrokerState = { format: 1, sequences: UNUSED_SEQUENCES, corrections: 0 };

/** A restored store lacks what has filled since its backup, so its orders would trade that quantity again. */
function holdAfter(restore: LastRestore | undefined, { afterRestore }: FixVenue): string | undefined {
  if (restore === undefined || restore.id === afterRestore) return undefined;
  const cure = `compare the orders with the broker's records, then set "afterRestore: ${restore.id}" on the venue`;
  return `the store was restored as of ${restore.takenAt} and lacks later fills: ${cure}`;
}

/**
 * One FIX session and all the children that use it. A report and the sequence number that consumes it are stored in
 * one step, and so are a child and the number that it is sent under.
 */
export class Broker implements Actor<BrokerState, BrokerRow, BrokerMessage, TradingEvent> {
  readonly finished = false;
  private readonly desk: Desk;
  private readonly dispatcher: Dispatcher;
  private readonly answers: Answers;
  private readonly unseen = new UnseenChildren();
  private outage: string | undefined;
  private hasToldOfHold = false;

  constructor(
    settings: FixVenue,
    { setup, kills, lastRestore }: BrokerContext,
    private state: BrokerState = UNUSED,
    rows: Iterable<BrokerRow>,
  ) {
    const rates = new RateBackstop(setup.risk.maxChildrenPerSecond);
    const children = new Children(rates, seconds(settings.answerSeconds));
    const reporter = new Reporter(settings, children, state.corrections);
    const session = new Session(settings, state.sequences);
    const instruments = new Map(setup.instruments.map((instrument) => [instrumentKey(instrument), instrument]));
    const { preventSelfTrade } = setup.risk;
    const hold = holdAfter(lastRestore, settings);
    this.desk = { hold, settings, instruments, kills, preventSelfTrade, rates, session, children, reporter };
    this.dispatcher = new Dispatcher(this.desk);
    this.answers = new Answers(this.desk, this.dispatcher);
    this.outage = state.outage;
    for (const row of rows) {
      if (row.kind === 'unseen') this.unseen.load(row);
      else if (row.kind === 'corrections') reporter.load(row);
      else children.load(row);
      if (row.kind === 'child') rates.count(row.child);
    }
  }

  get deadline(): Micros {
    return this.desk.children.deadline;
  }

  receive(message: BrokerMessage, step: BrokerStep): void {
    if (message.type === 'killed') this.dispatcher.cancelKilled(step);
    else if (message.type === 'child' || message.type === 'cancel' || message.type === 'poll') this.obey(message, step);
    else this.hear(message, step);
    this.finish(step);
  }

  wake(step: BrokerStep): void {
    this.dispatcher.wake(step);
    this.finish(step);
  }

  /** The undone step consumed no sequence number, so the next logon brings its message again. */
  fail(reason: string, step: BrokerStep): void {
    this.desk.reporter.alert('step_failed', `the FIX session starts again after a fault: ${reason}`, undefined, step);
    step.save({ ...this.state, output: { link: ANY_LINK, messages: [], hangUp: 'a step failed', isReady: false } });
  }

  private obey(message: VenueMessage, step: BrokerStep): void {
    const { children, reporter } = this.desk;
    const id = message.type === 'child' ? message.child.id : message.childId;
    const row = children.get(id);
    if (message.type === 'child') {
      if (!row && !this.unseen.has(id)) this.dispatcher.admit(message.child, step);
      children.forgetOld(step);
    } else if (!row) {
      if (message.type === 'cancel') this.unseen.close(message, step);
    } else if (row.status !== 'working') reporter.repeat(row, step);
    else if (message.type === 'cancel') this.dispatcher.cancel(row, 'cancelled', undefined, step);
    else {
      reporter.repeat(row, step);
      this.dispatcher.ask(row, row.ending ? 'cancel' : 'status', step);
    }
  }

  private hear(message: LinkMessage, step: BrokerStep): void {
    const { dispatcher } = this;
    const { session, reporter, hold } = this.desk;
    if (hold && !this.hasToldOfHold)
      reporter.alert('venue_held', `no new child is sent, since ${hold}`, undefined, step);
    this.hasToldOfHold = true;
    session.receive(message, {
      take: (inbound) => this.answers.take(inbound, step),
      skippedFrom: (place) => dispatcher.noteSkipped(place, step),
      ready: () => {
        if (this.outage) reporter.alert('venue_connected', 'the FIX session is up again', undefined, step);
        this.outage = undefined;
        dispatcher.reconcile(step);
      },
    });
    if (message.type === 'connected' || message.type === 'disconnected') dispatcher.writeOff(step);
    if (message.type !== 'disconnected' || message.reason === this.outage) return;
    this.outage = message.reason;
    reporter.alert('venue_disconnected', `the FIX session is down: ${message.reason}`, undefined, step);
  }

  private finish(step: BrokerStep): void {
    const { state, outage } = this;
    const { session, reporter } = this.desk;
    const [{ sequences }, { corrections }, output] = [session, reporter, session.takeOutput()];
    if (!output && sequences === state.sequences && corrections === state.corrections && outage === state.outage)
      return;
    step.save((this.state = { format: 1, sequences, corrections, outage, output }));
  }
}
